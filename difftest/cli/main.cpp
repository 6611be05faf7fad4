// simi-difftest: finds the subcommand, and turns whatever it throws into a message and status 2.
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

#include "difftest/cases/text.h"
#include "difftest/cli/options.h"
#include "difftest/cli/registry.h"
#include "difftest/sandbox/warden.h"
#include "liveness/cancel.h"

namespace simi::difftest {
namespace {

constexpr int kLabFailure = 2;

void print_usage() {
  fmt::print(
      "Usage: simi-difftest COMMAND [OPTION...] [ARGUMENT...]\n\n"
      "Finds where shells differ from a control, by default busybox ash.\n\nCommands:\n");
  for (const Subcommand& command : Registered<Subcommand>::all())
    fmt::print("  {:<8}{}\n", command.name, command.summary);
  fmt::print("\n`simi-difftest COMMAND --help` lists a command's options.\n");
}

// Each worker holds a dozen descriptors, and a large machine has hundreds of workers.
void allow_many_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

int dispatch(const std::vector<std::string>& words) {
  const std::string name = words.empty() ? "" : words[0];
  const std::vector<Subcommand>& commands = Registered<Subcommand>::all();
  const auto command = std::ranges::find(commands, name, &Subcommand::name);
  try {
    if (command != commands.end()) return command->main({words.begin() + 1, words.end()});
    if (name == "--version") {
      fmt::print("simi-difftest {}\n", SIMI_VERSION);
    } else if (name == "--help" || name == "-h" || name == "help") {
      print_usage();
    } else {
      throw UsageError(words.empty() ? "a command is needed, such as run" : name + ": no such command");
    }
    return 0;
  } catch (const UsageError& error) {
    fmt::print(stderr, "simi-difftest: {}\nTry `simi-difftest {}--help`.\n", printable(error.what()),
               command == commands.end() ? "" : name + ' ');
  } catch (const std::exception& error) {
    fmt::print(stderr, "simi-difftest: {}\n", printable(error.what()));
  }
  return kLabFailure;
}

}  // namespace
}  // namespace simi::difftest

int main(int argc, char** argv) {
  using namespace simi::difftest;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == kWardenArgument) run_warden(words[1] != kBare);
  allow_many_files();
  simi::liveness::cancel_on_signals();
  const int status = dispatch(words);
  simi::liveness::die_if_signalled();
  return status;
}
