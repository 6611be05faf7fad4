// Subshells (XCU 2.13), which fork as late as they can, and often never.
//
// A subshell starts light: it runs in this process, its variables under a transaction, its redirections as
// data and its output kept in memory. While it is light it does only what docs/architecture.md lists, which
// no other process can tell. When the gateway or the executor needs more, the light subshells fork from the
// outermost inwards, so that each process has the parent that it would have had anyway. Each child carries on
// from that point. Each parent abandons its work as Abandonment::kHandedOver, and takes over again at the
// start of that subshell.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>

#include "shell/base/list.h"
#include "shell/exec/channel.h"
#include "shell/exec/job.h"
#include "shell/exec/redirection.h"
#include "shell/exec/shell.h"

namespace simi {

class Subshell : Pinned {
 public:
  enum class Kind : uint8_t { kParentheses, kSubstitution, kStage, kBackground, kProcessSubstitution };

  struct Plan {
    Kind kind;
    Job* job;             // Under job control, its process group is the subshell's.
    Channel* input;       // Becomes standard input, if not null.
    Channel* output;      // Likewise for standard output.
    bool shares_process;  // It is the last command of the shell around it, and takes over that one's process.
  };

  // Runs or starts `command`.
  static Result<Process> start(Shell& shell, const Plan& plan, const Command& command);

  // The rest is for a subshell that is light.

  Subshell& outermost();
  // Only for the outermost. It succeeds in the child alone.
  Result<> become_process();

  // Work is counted in steps: a command, or so many bytes of text. Too much of it takes a process.
  static constexpr size_t kBytesInStep = 32;
  static constexpr size_t kBytesInPathLookup = 32 * kBytesInStep;
  Result<> spend(size_t steps) {
    if (steps >= steps_left_) return overspend(steps);
    steps_left_ -= steps;
    return {};
  }
  [[nodiscard]] bool is_nested_deeply() const;
  // Whether standard input comes from an earlier stage, and nothing reads it once this subshell has ended.
  bool is_last_reader();
  // Puts the location back when the subshell ends.
  void restore_later(Symbol* name, std::unique_ptr<Location> location);

  // Gets ready to spawn the subshell's last command as the subshell's process, or else takes a process.
  Result<> prepare_to_spawn(List<sys::DescriptorChange>& changes);
  // Gives the subshell its process, or the reason why it cannot have one.
  Error hand_over(const Result<pid_t>& process);

 private:
  struct SavedLocation;

  Subshell(Shell& shell, const Plan& plan);
  ~Subshell();
  int run(const Command& command);
  Result<> overspend(size_t steps);
  Subshell& owner_of_process();
  void mark(bool is_light) const;

  Shell& shell_;
  const Plan& plan_;
  const std::unique_ptr<Shell> saved_;  // Not on the stack, on which the depth of nesting depends.
  Subshell* outer_;                     // Null unless it is light.
  const uint64_t start_time_;
  size_t steps_left_;
  const uint32_t depth_;
  pid_t pid_ = 0;
  bool is_handed_over_ = false;
  bool has_process_ = false;
  Redirections redirections_;  // They last until it ends.
  std::unique_ptr<SavedLocation> saved_locations_;
  Result<> failure_;  // Why it could not have a process.
};

// Forks the process of a subshell, or of a command that needs one. Returns 0 in the child, which has the
// signals, traps and jobs of a subshell. Private descriptors taken before `start_time` are closed there.
Result<pid_t> fork_shell(Shell& shell, const Subshell::Plan& plan, uint64_t start_time);

// Why no work that another process would do may be done in this one; null if the shell as a whole allows it.
const char* obstacle_to_shortcuts(const Shell& shell);

// Whether a command in tail position may replace or end the process, with nothing left undone. A light
// subshell has neither traps nor job control of its own.
inline bool may_end_process(const Shell& shell, Position position) {
  return position == Position::kTail &&
         (shell.light_subshell || (!shell.traps.has_commands() && !shell.jobs.has_control()));
}

}  // namespace simi
