// Traps (XCU 2.15, trap), and what the shell does with signals that have none.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "shell/base/c_string.h"
#include "shell/base/scoped.h"
#include "shell/exec/outcome.h"
#include "shell/sys/signals.h"

namespace simi {

class Shell;

class Traps : Pinned {
 public:
  // The conditions are the signal numbers and these two.
  static constexpr int kExit = 0;
  static constexpr int kErr = sys::kSignalCount;
  static constexpr int kCount = kErr + 1;

  // Whether the condition is a signal that a process can catch.
  static bool is_signal(int condition) {
    return condition != kExit && condition != kErr && condition != SIGKILL && condition != SIGSTOP;
  }

  // Null for the default, and empty to ignore.
  [[nodiscard]] const std::string* action(int condition) const {
    const std::string* text = listed_action(condition);
    return text && are_inherited_ && !text->empty() ? nullptr : text;
  }
  // As `action`, but a subshell lists its parent's traps until it sets one.
  [[nodiscard]] const std::string* listed_action(int condition) const {
    return actions_ ? (*actions_)[condition].get() : nullptr;
  }
  // Whether any trap has commands to run.
  [[nodiscard]] bool has_commands() const;

  void set(int condition, const CString* action);
  void enter_subshell(bool lists_inherited);

 private:
  void drop_inherited();

  using Actions = std::array<std::unique_ptr<std::string>, kCount>;

  std::unique_ptr<Actions> actions_;  // Null until a trap is set.
  bool are_inherited_ = false;
};

Result<> set_trap(Shell& shell, int condition, const CString* action);
// From here on, a child that ends is reaped after the command in hand, even in a loop of built-ins.
void watch_children(Shell& shell);
// For the signals that an interactive shell, or ash, treats specially.
void apply_own_dispositions(Shell& shell);

// These give back `outcome`, unless an action jumps.
Outcome run_pending_traps(Shell& shell, Outcome outcome);
Outcome run_err_trap(Shell& shell, Outcome outcome);
int run_exit_trap(Shell& shell, int status);

}  // namespace simi
