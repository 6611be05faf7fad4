#include "shell/exec/traps.h"

#include "shell/exec/shell.h"
#include "shell/exec/source_runner.h"

namespace simi {
namespace {

using sys::Disposition;

// `action` is that of the signal's trap.
Disposition disposition_for(const Shell& shell, int signal, const char* action) {
  if (action && *action) return Disposition::kCatch;
  if (signal == SIGCHLD) return Disposition::kNotice;
  if (action) return Disposition::kIgnore;
  if (shell.is_interactive()) {
    if (signal == SIGINT) return Disposition::kCatch;
    const bool stops = signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
    if (signal == SIGQUIT || signal == SIGTERM || (stops && shell.options.monitor)) {
      return Disposition::kDiscard;
    }
  }
  const bool survives = signal == SIGQUIT && !shell.options.posix && !shell.in_subshell;
  return survives ? Disposition::kDiscard : Disposition::kDefault;
}

// These dispositions only make the shell hardier, so it does without one that the system refuses.
void apply_disposition(const Shell& shell, int signal, bool overrides_entry = false) {
  const std::string* action = shell.traps.action(signal);
  (void)sys::set_disposition(signal, disposition_for(shell, signal, action ? action->c_str() : nullptr),
                             overrides_entry);
}

// In a light subshell the traps are those of the shell around it, which runs them once the subshell has
// ended.
bool may_run_traps(const Shell& shell) { return !shell.light_subshell && !shell.is_abandoned(); }

Outcome run_action(Shell& shell, int condition, Outcome outcome) {
  const std::string action = *shell.traps.action(condition);  // It may replace itself.
  const ScopedValue status(shell.last_status, outcome.status);
  const ScopedValue status_before(shell.status_before_trap, outcome.status);
  const ScopedValue depth(shell.trap_call_depth, shell.call_depth);
  const ScopedValue errexit(shell.errexit_ignore_depth, 0);
  const ScopedValue redirections(shell.command_redirections, nullptr);
  const Outcome result = run_string(shell, action, Position::kInner);
  return result.jumps() ? result : outcome;
}

}  // namespace

bool Traps::has_commands() const {
  if (are_inherited_ || !actions_) return false;
  for (const std::unique_ptr<std::string>& text : *actions_) {
    if (text && !text->empty()) return true;
  }
  return false;
}

void Traps::set(int condition, const CString* action) {
  if (are_inherited_) drop_inherited();
  if (!actions_) actions_ = std::make_unique<Actions>();
  (*actions_)[condition] = action ? std::make_unique<std::string>(*action) : nullptr;
}

void Traps::enter_subshell(bool lists_inherited) {
  are_inherited_ = true;
  if (!lists_inherited) drop_inherited();
}

void Traps::drop_inherited() {
  are_inherited_ = false;
  if (!actions_) return;
  for (std::unique_ptr<std::string>& text : *actions_) {
    if (text && !text->empty()) text.reset();
  }
}

Result<> set_trap(Shell& shell, int condition, const CString* action) {
  if (Traps::is_signal(condition)) {
    SIMI_TRY(sys::set_disposition(condition,
                                  disposition_for(shell, condition, action ? action->c_str() : nullptr)));
  }
  if (condition == Traps::kErr) shell.err_trap_is_off = false;
  shell.traps.set(condition, action);
  return {};
}

void watch_children(Shell& shell) { apply_disposition(shell, SIGCHLD, true); }

void apply_own_dispositions(Shell& shell) {
  if (shell.in_subshell) return;
  if (shell.pid == 1) watch_children(shell);
  for (const int signal : {SIGQUIT, SIGINT, SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU}) {
    apply_disposition(shell, signal);
    if (!shell.options.interactive) break;
  }
}

[[gnu::noinline]] Outcome run_pending_traps(Shell& shell, Outcome outcome) {
  if (!may_run_traps(shell)) return outcome;
  if (sys::take_child_notice()) shell.jobs.poll();
  for (int signal; outcome.jump < Jump::kExit && (signal = sys::first_pending_signal()) != 0;) {
    sys::take_signal(signal);
    if (shell.traps.action(signal)) {
      outcome = run_action(shell, signal, outcome);
    } else if (signal == SIGINT && shell.is_interactive()) {
      outcome = {kStatusSignal + SIGINT, Jump::kInterrupt};
    }
  }
  return outcome;
}

Outcome run_err_trap(Shell& shell, Outcome outcome) {
  if (!shell.traps.action(Traps::kErr) || shell.err_trap_is_off || !may_run_traps(shell)) return outcome;
  const ScopedValue not_again(shell.err_trap_is_off, true);
  return run_action(shell, Traps::kErr, outcome);
}

int run_exit_trap(Shell& shell, int status) {
  if (!shell.traps.action(Traps::kExit) || !may_run_traps(shell)) return status;
  shell.loop_depth = 0;
  if (shell.first_local_at_exit) shell.first_local = shell.first_local_at_exit;
  const Outcome outcome = run_action(shell, Traps::kExit, status);
  return outcome.ends_shell() ? outcome.status : status;
}

}  // namespace simi
