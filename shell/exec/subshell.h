// Subshells (XCU 2.13), which fork as late as they can, and often never.
//
// A subshell starts light: it runs in this process, its variables under a transaction and its output kept in
// memory. While it is light it has no effect, never waits, and does little work. When the gateway or the
// executor needs more, the light subshells fork from the outermost inwards, so that each process has the
// parent that it would have had anyway. Each child carries on from that point. Each parent abandons its work
// as Abandonment::kHandedOver, and takes over again at the start of that subshell.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <string>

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
  // Whether no other light subshell goes on after this one.
  bool is_alone() { return !owner_of_process().outer_; }

  // Whether the subshell's descriptor `fd` is not yet this process's.
  [[nodiscard]] bool lacks(int fd) const;
  // Keeps what is written to standard output, if it can.
  bool capture(std::string_view text);
  [[nodiscard]] bool can_capture(size_t size, bool is_one_write) const;
  // Null unless all of standard input is in memory.
  [[nodiscard]] Channel* input_in_memory() const;
  // Whether standard input comes from an earlier stage, and nothing reads it once this subshell has ended.
  bool is_last_reader() { return owner_of(&Plan::input) == &owner_of_process(); }
  // Puts the location back when the subshell ends.
  void restore_later(Symbol* name, std::unique_ptr<Location> location);

  // Readies this process to spawn the subshell's last command as the subshell's process, or else takes one.
  Result<> prepare_to_spawn();
  // Gives the subshell its process, or the reason why it cannot have one.
  Error hand_over(Result<pid_t> process);

 private:
  struct SavedLocation;

  Subshell(Shell& shell, const Plan& plan);
  ~Subshell();
  int run(const Command& command);
  Result<> overspend(size_t steps);
  [[nodiscard]] const Subshell* owner_of(Channel* Plan::*end) const;
  Subshell& owner_of_process();
  [[nodiscard]] bool only_joins_outputs(const Command& command) const;
  Result<> open_ends(sys::Fd& input, sys::Fd& output);
  Result<> connect();

  Shell& shell_;
  const Plan& plan_;
  const Registers registers_;
  Subshell* outer_;  // Null unless it is light.
  const uint64_t start_time_;
  size_t steps_left_;
  const uint32_t depth_;
  pid_t pid_ = 0;
  bool is_connected_ = false;   // Its standard descriptors are this process's, for a spawn.
  bool joins_outputs_ = false;  // Its `2>&1` waits until it has a process.
  bool is_handed_over_ = false;
  bool has_process_ = false;
  Redirections redirections_;  // They last until it ends.
  std::unique_ptr<SavedLocation> saved_locations_;
  std::string failure_;  // Why it could not have a process.
};

// Forks the process of a subshell, or of a command that needs one. Returns 0 in the child, which has the
// signals, traps and jobs of a subshell. Private descriptors taken before `start_time` are closed there.
Result<pid_t> fork_shell(Shell& shell, const Subshell::Plan& plan, uint64_t start_time);

// Whether work that another process would do may be done in this one, as far as the whole shell is concerned.
bool may_save_process(const Shell& shell);

// Whether a command in tail position may replace or end the process, with nothing left undone. A light
// subshell has neither traps nor job control of its own.
inline bool may_end_process(const Shell& shell, Position position) {
  return position == Position::kTail &&
         (shell.light_subshell || (!shell.traps.has_commands() && !shell.jobs.has_control()));
}

}  // namespace simi
