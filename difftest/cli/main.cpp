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

std::string usage() {
  std::string text =
      "Usage: simi-difftest COMMAND [OPTION...] [ARGUMENT...]\n\n"
      "Finds where shells differ from a control, by default busybox ash.\n\nCommands:\n";
  for (const Subcommand& command : Registered<Subcommand>::all())
    text += fmt::format("  {:<8}{}\n", command.name, command.summary);
  return text +
         "\nExample:\n  simi-difftest run --candidate bash scripts/\n\n`simi-difftest COMMAND --help` lists "
         "a command's options.";
}

// Each worker holds a dozen descriptors, and a large machine has hundreds of workers.
void allow_many_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

int dispatch(std::vector<std::string> words) {
  std::string help = "--help";
  try {
    if (!words.empty() && words[0] == "help") words = {help};
    words = command_line::parse(words, {.usage = usage(),
                                        .options = {command_line::version_option("simi-difftest")},
                                        .ends_at_operand = true});
    if (words.empty()) throw UsageError("a command is needed, such as run");
    const std::vector<Subcommand>& commands = Registered<Subcommand>::all();
    const auto command = std::ranges::find(commands, words[0], &Subcommand::name);
    if (command == commands.end()) throw UsageError(words[0] + ": no such command");
    help = words[0] + " --help";
    return command->main({words.begin() + 1, words.end()});
  } catch (const UsageError& error) {
    fmt::print(stderr, "simi-difftest: {}\nTry `simi-difftest {}`.\n", printable(error.what()), help);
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
