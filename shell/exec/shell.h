// The running shell: its state, and what it takes to run commands. Built-ins and expansions never see it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "shell/base/list.h"
#include "shell/exec/builtin.h"
#include "shell/exec/deferred_redirections.h"
#include "shell/exec/frame.h"
#include "shell/exec/gateway.h"
#include "shell/exec/job_table.h"
#include "shell/exec/outcome.h"
#include "shell/exec/own_process.h"
#include "shell/exec/traps.h"
#include "shell/expand/expander.h"
#include "shell/state/commands.h"
#include "shell/state/shell_state.h"
#include "shell/syntax/lexer.h"

namespace simi {

class Redirections;
class Subshell;
struct UtilityShortcuts;

// Why the work in hand is given up, from the least to the most lasting.
enum class Abandonment : uint8_t {
  kNone,
  kJump,        // A trap that ran in the middle of a command has jumped. That command ends with the jump.
  kHandedOver,  // A light subshell goes on in a child process. Here it ends; see subshell.h.
  kReplaced,    // The process is to start over as a new shell, for a file without `#!`. Everything ends.
};

// What the new shell starts with.
struct Successor {
  OwnedArguments storage;
  Arguments arguments;
  List<const char*> environment;
};

// A light subshell ends by putting back a copy of this object, so a member that is added here is restored
// unless it is put among the lasting parts.
class Shell final : public ShellState, public ParseEnvironment {
 public:
  Gateway gateway{*this};
  OwnProcess own_process{*this};

 private:
  struct Parts {
    Shell& shell;
    // A subshell changes these only once it has a process, but for the locations, which it puts back itself.
    std::span<const Builtin> builtins{};
    Commands commands{};
    std::string working_directory{};
    Traps traps{};
    JobTable jobs{shell.options};
    List<int> substitution_fds{};
    std::unique_ptr<Successor> successor{};
    std::string why_utilities_are_off{};
    std::string last_words{};
    // What is put on these is taken off again before its command ends.
    Expander expander{shell, shell.gateway};
    DeferredRedirections deferred{};
  };

  Lasting<Parts> parts_{std::in_place, *this};

 public:
  // `builtins` is sorted by name.
  Shell(std::span<const Builtin> builtins, const char* const* environment);

  Commands& commands = parts_->commands;
  Traps& traps = parts_->traps;
  JobTable& jobs = parts_->jobs;
  // Of process substitutions, until their command ends.
  List<int>& substitution_fds = parts_->substitution_fds;
  Expander& expander = parts_->expander;
  DeferredRedirections& deferred = parts_->deferred;

  // These are seldom needed, and a reference to each would make every copy larger.
  [[nodiscard]] std::span<const Builtin> builtins() const { return parts_->builtins; }
  // The logical one; empty if unknown.
  std::string& working_directory() { return parts_->working_directory; }
  std::unique_ptr<Successor>& successor() { return parts_->successor; }
  // As the trace has last said.
  std::string& why_utilities_are_off() { return parts_->why_utilities_are_off; }
  // Of process 1, if `failure` ends it.
  std::string& last_words() { return parts_->last_words; }

  const UtilityShortcuts* utilities = nullptr;  // Null unless they are turned on.
  bool traces_utilities = false;
  // For the test that traces their system calls.
  const bool marks_light_subshells = variables.value_of("SIMI_SHORTCUTS") == "marked";
  int substitution_status = 0;                           // Of the latest command substitution.
  Subshell* light_subshell = nullptr;                    // The innermost one, while it has no process.
  Redirections* command_redirections = nullptr;          // Of the simple command in hand, or being applied.
  std::optional<Options>* options_to_restore = nullptr;  // When the function in hand returns.
  Frame* frame = nullptr;                                // The innermost one.
  const char* name_of_builtin = nullptr;  // Or of a utility, that has just been run in the shell.
  Failure failure;

  [[nodiscard]] uint32_t line_in_file() const { return tree ? tree->place_of(line).line : line; }

  // Puts back a copy that was made earlier. Only an abandonment outlasts that.
  void restore(const Shell& saved);

  // From here on no command starts, every operation of the gateway fails, and messages are dropped, until the
  // caller that the cause names takes over. So nothing depends on how faithfully an error is passed on.
  void abandon(Abandonment cause, Outcome outcome = {kStatusError, Jump::kExit});
  [[nodiscard]] Abandonment abandonment() const { return abandonment_; }
  [[nodiscard]] bool is_abandoned() const { return abandonment_ != Abandonment::kNone; }
  [[nodiscard]] bool is_replaced() const { return abandonment_ == Abandonment::kReplaced; }
  // Fails if the work is abandoned.
  [[nodiscard]] Result<> is_under_way() const;
  // What an abandoned command ends with. It ends an abandonment whose cause is `last` or a lesser one.
  Outcome settle(Abandonment last);

  // Succeeds only where the subshell in hand, if any, has a process of its own.
  Result<> take_process();

  void report(Pieces message) { gateway.report(message); }
  // Reports a shell error.
  Outcome fail(const Error& error, int status = kStatusError);
  // If `$!` was read, marks its job as one that `wait` may ask for.
  void note_background_pid();
  // Runs the EXIT trap and ends the process. It returns only if the shell is replaced.
  void end(Outcome outcome);

  [[nodiscard]] std::optional<std::string_view> find_alias(std::string_view word) const override {
    return commands.find_alias(word);
  }
  [[nodiscard]] bool is_posix() const override { return options.posix; }

 private:
  void find_working_directory();

  Abandonment abandonment_ = Abandonment::kNone;
  Outcome abandoned_outcome_;
};

}  // namespace simi
