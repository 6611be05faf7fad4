#include "observer/run_command.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "observer/evidence.h"
#include "observer/supervise.h"

namespace simi::observer {
namespace {

constexpr std::chrono::seconds kGrace{1};

// Not fmt::print, which throws: a closed stderr must not change the status.
void say(const std::string& text) { std::fputs(("simi-observer: " + text + '\n').c_str(), stderr); }

bool has_terminal() { return Fd(open("/dev/tty", O_RDONLY | O_CLOEXEC)).is_open(); }

Observation supervise_like_execvp(Command command, const Supervision& supervision) {
  try {
    return supervise(command, supervision);
  } catch (const SpawnError& error) {
    if (error.code() != std::errc::executable_format_error) throw;
  }
  // A script without a #! line.
  command.argv.insert(command.argv.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
  return supervise(command, supervision);
}

void tell_findings(const Observation& seen, liveness::Timeout timeout) {
  if (seen.diagnosis) {
    say(fmt::format("timed out after {:g} s; {}", std::chrono::duration<double>(timeout.length()).count(),
                    describe(*seen.diagnosis)));
  }
  if (seen.ending == Ending::kCancelled) say("interrupted");
  say(seen.exit ? "the command ended with " + describe(*seen.exit) : "the command's end was not observed");
  if (!seen.leftovers.empty()) say("killed what it left behind: " + describe(seen.leftovers));
  if (!seen.all_ended) say("some of its processes could not be ended");
  if (!seen.output_complete) say("not all of its output could be passed on in time");
  if (seen.out.truncated() || seen.err.truncated()) {
    say(fmt::format("the evidence keeps only the first {} bytes of each output", kOutputLimit));
  }
}

int status_of(const Observation& seen) {
  if (seen.ending == Ending::kTimedOut) return kStatusTimedOut;
  return seen.exit && seen.all_ended && seen.output_complete ? seen.exit->shell_status() : kStatusRunFailed;
}

int status_of(const std::exception& failure) {
  const auto* spawn = dynamic_cast<const SpawnError*>(&failure);
  if (spawn == nullptr) return kStatusRunFailed;
  return spawn->code() == std::errc::no_such_file_or_directory ? kStatusNotFound : kStatusCannotExecute;
}

}  // namespace

int run_command(std::vector<std::string> argv, liveness::Timeout timeout,
                const std::optional<std::string>& evidence_folder) {
  // At a terminal the command stays in our job, so that it can prompt and be suspended with us.
  const Command command{.argv = std::move(argv), .inherit_fds = true, .new_session = !has_terminal()};
  const Supervision supervision{.timeout = timeout,
                                .input = std::nullopt,
                                .output_mode = evidence_folder ? OutputMode::kTee : OutputMode::kInherit,
                                .stop_at_output_limit = false,
                                .grace = kGrace};
  std::optional<EvidenceFolder> evidence;
  if (evidence_folder) evidence = open_evidence(*evidence_folder, command);
  try {
    const Observation seen = supervise_like_execvp(command, supervision);
    tell_findings(seen, timeout);
    if (evidence) close_evidence(*evidence, seen);
    return status_of(seen);
  } catch (const std::exception& failure) {
    say(failure.what());
    if (evidence) close_evidence(*evidence, failure);
    return status_of(failure);
  }
}

}  // namespace simi::observer
