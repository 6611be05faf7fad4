// The command line of simi-observer.
#include <fmt/core.h>

#include <cstdlib>

#include "command_line/command_line.h"
#include "liveness/cancel.h"
#include "observer/campaign/actor.h"
#include "observer/campaign/campaign.h"
#include "observer/run_command.h"

namespace simi::observer {
namespace {

using command_line::UsageError;
using Words = std::vector<std::string>;

constexpr int kStatusFailed = 2;
constexpr std::chrono::hours kDefaultTimeout{1};

constexpr const char* kUsage = R"(Usage: simi-observer run [--timeout SECONDS] [--evidence DIR] -- COMMAND...
       simi-observer campaign DIR

run supervises COMMAND: it passes on the output and the status, says on stderr what
it found, and ends every process that COMMAND started. See also `run --help`.
  Status: that of COMMAND, or 128 plus its signal; 124 on a timeout; 125 if the
  observer failed; 126 if COMMAND cannot be run; 127 if it is not found.

campaign tests the observer itself on fourteen children that crash, stall or send bad
frames, and leaves the evidence in a folder for each under DIR.
  Status: 0 if all passed; 1 after a discrepancy; 2 if the instrument failed.)";

liveness::Timeout parse_timeout(const std::string& text) {
  char* end = nullptr;
  const std::chrono::duration<double> seconds(std::strtod(text.c_str(), &end));
  if (*end == '\0' && seconds.count() > 0 && seconds < liveness::Timeout::kLongest)
    return liveness::Timeout(seconds);
  throw UsageError(
      fmt::format("--timeout needs a number of seconds, above 0 and below a year, not '{}'", text));
}

Words parse(const Words& words, std::vector<command_line::Option> options) {
  return command_line::parse(words,
                             {kUsage, std::move(options), {"evidence", "timeout"}, /*ends_at_operand=*/true});
}

int run_main(const Words& words) {
  using Value = const std::string&;
  liveness::Timeout timeout{kDefaultTimeout};
  std::optional<std::string> evidence;
  Words command =
      parse(words, {{"timeout", "SECONDS", "probe and end COMMAND after this long (3600)",
                     [&](Value value) { timeout = parse_timeout(value); }},
                    {"evidence", "DIR", "keep the command line, the output and the findings in DIR",
                     [&](Value value) { evidence = value; }}});
  if (command.empty()) throw UsageError("run needs a command");
  liveness::cancel_on_signals();
  return run_command(std::move(command), timeout, evidence);
}

int campaign_main(const Words& words) {
  const Words folders = parse(words, {});
  if (folders.size() != 1) throw UsageError("campaign needs one folder");
  liveness::cancel_on_signals();
  return run_campaign(folders[0], campaign_cases(), std::filesystem::read_symlink("/proc/self/exe"));
}

int dispatch(const Words& arguments) {
  const Words words = parse(arguments, {command_line::version_option("simi-observer")});
  if (words.empty()) throw UsageError("say run or campaign");
  const Words rest(words.begin() + 1, words.end());
  if (words[0] == "run") return run_main(rest);
  if (words[0] == "campaign") return campaign_main(rest);
  if (words[0] != "play" || rest.size() != 1) throw UsageError(words[0] + ": no such command");
  play(rest[0]);  // How the campaign starts its children.
  return 0;
}

}  // namespace
}  // namespace simi::observer

int main(int argc, char** argv) {
  using namespace simi::observer;
  const Words words(argv + 1, argv + argc);
  int status = !words.empty() && words[0] == "run" ? kStatusRunFailed : kStatusFailed;
  try {
    status = dispatch(words);
  } catch (const UsageError& error) {
    std::fprintf(stderr, "simi-observer: %s; see simi-observer --help\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "simi-observer: %s\n", error.what());
  }
  simi::liveness::die_if_signalled();
  return status;
}
