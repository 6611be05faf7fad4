#include "shell/exec/shell.h"

#include <unistd.h>

#include "shell/exec/subshell.h"

namespace simi {

[[gnu::noinline]] Outcome Shell::fail(Error error, int status) {
  if (error.code == Error::kHandedOver) return {0, Jump::kHandedOver};
  report({error.message()});
  return {status, Jump::kError};
}

Result<> Shell::require_process() { return light_subshell ? light_subshell->fork() : Result<>(); }

void Shell::apply_options() {
  if (light_subshell) return;
  if (!jobs.set_control(options.monitor, is_interactive())) {
    report({"can't access tty; job control turned off"});
    options.monitor = false;
  }
  apply_own_dispositions(*this);
}

void Shell::note_background_pid() {
  if (!std::exchange(background_pid_was_read, false)) return;
  if (Job* job = jobs.find(last_background_pid)) job->pid_is_known = true;
}

void Shell::exit(int status) {
  status = run_exit_trap(*this, status);
  jobs.set_control(false, false);
  ::_exit(status);
}

}  // namespace simi
