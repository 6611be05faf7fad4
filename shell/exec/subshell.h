// Subshells (XCU 2.13), which fork as late as they can, and often never.
//
// A subshell starts light: it runs in this process, its variables under a transaction and its output
// captured in memory. At the first step that could not be undone or could tell the difference, it forks. The
// child carries on from that step, and the parent unwinds to the start of the subshell with
// Jump::kHandedOver. If the step is an external command in tail position, that command is spawned as the
// subshell's process. What may run light is an allow-list: Builtin::kContained, and whatever does not call
// require_process.
#pragma once

#include <sys/types.h>

#include <cstdint>

#include "shell/exec/job.h"
#include "shell/exec/redirection.h"
#include "shell/exec/shell.h"
#include "shell/sys/private_fd.h"

namespace simi {

class Subshell : Pinned {
 public:
  enum class Kind : uint8_t { kParentheses, kSubstitution, kStage, kBackground, kProcessSubstitution };

  struct Plan {
    Kind kind;
    Job* job;                // Under job control, its process group is the subshell's.
    sys::PrivateFd* input;   // Becomes standard input, if not null.
    sys::PrivateFd* output;  // If not null, standard output is a pipe, and this gets its other end.
  };

  // Runs or starts `command`. If no process was needed, the output is left on the end of shell.output.text.
  static Result<Process> start(Shell& shell, const Plan& plan, const Command& command);

  // Succeeds in the child alone; the parent gets Error::kHandedOver.
  Result<> fork();
  // Gives this process the subshell's descriptors, so that it can spawn the subshell's last command.
  Result<> connect();
  // Gives the subshell its process, or the reason why it cannot have one. Returns Error::kHandedOver.
  Error hand_over(Result<pid_t> process);

  // Whether the subshell's descriptor `fd` is not yet this process's.
  [[nodiscard]] bool lacks(int fd) const {
    return !is_connected_ && ((fd == 0 && plan_.input) || (fd == 1 && plan_.output));
  }
  // Whether nothing else waits for the subshell to be under way.
  [[nodiscard]] bool may_wait() const { return plan_.kind != Kind::kStage && !is_connected_; }
  // Whether this much captured output can be passed on without a process to write it.
  [[nodiscard]] bool can_hold(size_t size) const {
    return lacks(1) && (may_wait() || size <= sys::kPipeCapacity);
  }
  // To be called for each round of a loop and each call.
  Result<> take_step() { return --steps_left_ > 0 ? Result<>() : fork(); }

 private:
  Subshell(Shell& shell, const Plan& plan);
  ~Subshell();
  int run(const Command& command);
  Result<sys::Fd> make_output();
  Result<> take_descriptors();

  Shell& shell_;
  const Plan& plan_;
  const Registers registers_;
  Subshell* const outer_;
  const size_t output_start_;
  const int output_fd_;
  const uint64_t start_time_;
  int steps_left_;
  Redirections connections_;
  pid_t pid_ = 0;
  Result<> started_;
  bool is_connected_ = false;
  bool is_child_ = false;
};

// Forks the process of a subshell, or of a command that needs one. Returns 0 in the child, which has the
// signals, traps and jobs of a subshell. Private descriptors taken before `start_time` are closed there.
Result<pid_t> fork_shell(Shell& shell, Subshell::Kind kind, Job* job, bool has_input, uint64_t start_time);

// Whether a command in tail position may replace or end the process, with nothing left undone.
inline bool may_end_process(const Shell& shell, Position position) {
  return position == Position::kTail && !shell.light_subshell && !shell.traps.has_commands() &&
         !shell.jobs.has_control();
}

}  // namespace simi
