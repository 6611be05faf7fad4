// The command line of simi-observer.
#include <fmt/core.h>
#include <getopt.h>

#include <cstdlib>
#include <span>

#include "liveness/cancel.h"
#include "observer/campaign/actor.h"
#include "observer/campaign/campaign.h"
#include "observer/run_command.h"

namespace simi::observer {
namespace {

constexpr int kStatusFailed = 2;
constexpr std::chrono::hours kDefaultTimeout{1};

constexpr std::string_view kHelp =
    R"(Usage: simi-observer run [--timeout SECONDS] [--evidence DIR] -- COMMAND...
       simi-observer campaign DIR

run supervises COMMAND: it passes on the output and the status, says on stderr what
it found, and ends every process that COMMAND started.
  --timeout SECONDS  probe and end COMMAND after this long (default 3600)
  --evidence DIR     keep the command line, the output and the findings in DIR
  Status: that of COMMAND, or 128 plus its signal; 124 on a timeout; 125 if the
  observer failed; 126 if COMMAND cannot be run; 127 if it is not found.

campaign tests the observer itself on fourteen children that crash, stall or send bad
frames, and leaves the evidence in a folder for each under DIR.
  Status: 0 if all passed; 1 after a discrepancy; 2 if the instrument failed.

  -h, --help         show this text
      --version      show the version
)";

struct UsageError : std::runtime_error {
  explicit UsageError(const std::string& problem) : runtime_error(problem + "; see simi-observer --help") {}
};

struct Arguments {
  bool help = false;
  liveness::Timeout timeout{kDefaultTimeout};
  std::optional<std::string> evidence;
  std::vector<std::string> operands;
};

liveness::Timeout parse_timeout(const char* text) {
  char* end = nullptr;
  const std::chrono::duration<double> seconds(std::strtod(text, &end));
  if (*end == '\0' && seconds.count() > 0 && seconds < liveness::Timeout::kLongest)
    return liveness::Timeout(seconds);
  throw UsageError(
      fmt::format("--timeout needs a number of seconds, above 0 and below a year, not '{}'", text));
}

// `words` starts with the subcommand.
Arguments parse(std::span<char*> words, bool for_run) {
  static constexpr option kOptions[] = {{"timeout", required_argument, nullptr, 't'},
                                        {"evidence", required_argument, nullptr, 'e'},
                                        {"help", no_argument, nullptr, 'h'},
                                        {}};
  Arguments arguments;
  for (;;) {
    const int word = optind;
    const int option = getopt_long(static_cast<int>(words.size()), words.data(), "+:h", kOptions, nullptr);
    if (option == -1) break;
    if (option == 'h') {
      arguments.help = true;
    } else if (option == '?' || !for_run) {
      throw UsageError(fmt::format("{}: no such option", words[word]));
    } else if (option == ':') {
      throw UsageError(fmt::format("{} needs a value", words[word]));
    } else if (option == 't') {
      arguments.timeout = parse_timeout(optarg);
    } else {
      arguments.evidence = optarg;
    }
  }
  arguments.operands.assign(words.begin() + optind, words.end());
  return arguments;
}

int print(std::string_view text) {
  fmt::print("{}", text);
  return 0;
}

int dispatch(std::string_view subcommand, std::span<char*> words) {
  if (subcommand == "--help" || subcommand == "-h") return print(kHelp);
  if (subcommand == "--version") return print("simi-observer " SIMI_VERSION "\n");
  // How the campaign starts its children.
  if (subcommand == "play" && words.size() == 2) {
    play(words[1]);
    return 0;
  }
  if (subcommand != "run" && subcommand != "campaign") {
    throw UsageError(words.empty() ? "say run or campaign" : fmt::format("{}: no such command", subcommand));
  }
  Arguments arguments = parse(words, subcommand == "run");
  if (arguments.help) return print(kHelp);
  liveness::cancel_on_signals();
  if (subcommand == "run") {
    if (arguments.operands.empty()) throw UsageError("run needs a command");
    return run_command(std::move(arguments.operands), arguments.timeout, arguments.evidence);
  }
  if (arguments.operands.size() != 1) throw UsageError("campaign needs one folder");
  return run_campaign(arguments.operands[0], campaign_cases(),
                      std::filesystem::read_symlink("/proc/self/exe"));
}

}  // namespace
}  // namespace simi::observer

int main(int argc, char** argv) {
  using namespace simi::observer;
  const std::string_view subcommand = argc > 1 ? argv[1] : "";
  int status = subcommand == "run" ? kStatusRunFailed : kStatusFailed;
  try {
    status = dispatch(subcommand, {argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "simi-observer: %s\n", error.what());
  }
  simi::liveness::die_if_signalled();
  return status;
}
