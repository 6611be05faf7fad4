// Runs any command to its end, within a timeout, and leaves no descendant behind.
// Several threads may do so at once. After liveness::cancel_on_signals(), Ctrl-C ends them all.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

#include "liveness/wait.h"
#include "observer/command.h"
#include "observer/streams.h"

namespace simi::observer {

enum class OutputMode {
  kCapture,
  kInherit,  // The child writes straight to our stdout and stderr; nothing is captured.
  kTee,      // Captured and passed on.
};

// An entry for 0, 1 or 2 in Command::fds takes the place of what is said here about that stream.
struct Supervision {
  liveness::Timeout timeout;
  std::optional<std::string_view> input = "";  // Fed through a pipe; if absent, the child reads our stdin.
  OutputMode output_mode = OutputMode::kCapture;
  std::size_t output_limit = kOutputLimit;  // For each stream.
  bool stop_at_output_limit = true;         // Otherwise the excess is counted and dropped.
  std::chrono::milliseconds grace{0};       // If set, a child is sent SIGTERM this long before SIGKILL.
};

enum class Ending {
  kExited,  // By itself, with a code or a signal.
  kTimedOut,
  kOutputLimit,
  kCancelled,
};

struct Observation {
  Ending ending = Ending::kExited;
  std::optional<Exit> exit;  // Always there for kExited. Otherwise it is usually our own signal.
  Output out;
  Output err;
  std::optional<liveness::Diagnosis> diagnosis;  // What the probe found at the timeout.
  std::vector<liveness::Process> leftovers;      // Descendants that outlived the child; only under a keeper.
  bool all_ended = true;                         // Every process was seen to go.
  bool output_complete = true;                   // Both outputs were read, and passed on, to their ends.
  liveness::Clock::duration elapsed{};
};

// Throws SpawnError if the command cannot be started, and std::runtime_error if the supervision itself fails.
[[nodiscard]] Observation supervise(Command command, const Supervision& supervision);

// "exited", "timed-out", "output-limit" or "cancelled".
[[nodiscard]] std::string_view name(Ending ending);

}  // namespace simi::observer
