// A job: the processes of one pipeline or subshell.
#pragma once

#include <sys/types.h>
#include <termios.h>

#include <cstdint>
#include <optional>
#include <string>

#include "shell/base/list.h"

namespace simi {

enum class RunState : uint8_t { kRunning, kStopped, kDone };

struct Process {
  pid_t pid;  // 0 for a subshell that never needed a process.
  RunState state;
  uint8_t status;  // As `$?` shows it.
  uint8_t signal;  // What stopped or ended it, or 0.
  bool dumped_core;
};

struct Job {
  List<Process> processes;
  std::string text;
  int number = 0;   // 0 until it is in the table.
  pid_t group = 0;  // 0 unless it runs under job control.
  bool pipefail = false;
  bool pid_is_known = false;     // `$!` was read, so `wait` may ask for it at any time.
  bool was_awaited = false;      // By `wait` without operands. It is forgotten when the next job starts.
  bool has_news = false;         // Its state changed, and nobody has been told.
  bool is_inherited = false;     // A subshell can list its parent's jobs, but not wait for them.
  std::optional<termios> modes;  // Of the terminal, when it stopped.

  [[nodiscard]] RunState state() const;
  // The process whose status is the job's.
  [[nodiscard]] const Process& decisive_process() const;
  // Returns false if `pid` is not among its living processes.
  bool record(pid_t pid, int wait_status);
};

// "Running", "Done(2)", "Terminated" and so on.
// A stop by SIGTSTP, the usual kind, is plain "Stopped" unless `names_any_stop`.
std::string describe_state(const Process& process, bool names_any_stop = false);

}  // namespace simi
