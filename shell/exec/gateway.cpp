#include "shell/exec/gateway.h"

#include "shell/exec/command_search.h"
#include "shell/exec/source_runner.h"
#include "shell/exec/subshell.h"
#include "shell/exec/trace.h"

namespace simi {

Result<OwnProcess*> Gateway::process() {
  SIMI_TRY(shell_.take_process());
  return &shell_.own_process;
}

Result<> Gateway::begin_work(size_t bytes) {
  SIMI_TRY(shell_.is_under_way());
  return shell_.light_subshell ? shell_.light_subshell->spend(bytes / Subshell::kBytesInStep) : Result<>();
}

Outcome Gateway::run_string(std::string_view text, Position position) {
  if (const Result<> begun = begin_work(text.size()); !begun) return shell_.fail(begun.error());
  return simi::run_string(shell_, text, position);
}

Result<Outcome> Gateway::run_file(CString path) {
  ScriptSource source(shell_);
  SIMI_TRY(source.open(path));
  return run_dot_script(shell_, source, path);
}

Result<int64_t> Gateway::evaluate(std::string_view expression) {
  return shell_.expander.evaluate(expression);
}

std::string Gateway::expand_prompt(std::string_view variable) {
  return simi::expand_prompt(shell_, shell_.variables.value_of(variable));
}

Result<> Gateway::apply_options() {
  // A light subshell has no job control to turn off, and no signals that it treats specially.
  if (shell_.light_subshell && !shell_.options.monitor) return {};
  SIMI_TRY(shell_.take_process());
  if (!shell_.jobs.set_control(shell_.options.monitor, shell_.is_interactive())) {
    report({"can't access tty; job control turned off"});
    shell_.options.monitor = false;
  }
  apply_own_dispositions(shell_);
  return {};
}

const CommandEntry& Gateway::look_up(std::string_view name) {
  return resolve(shell_, shell_.scratch.intern(shell_.commands.names(), name));
}

std::span<Symbol* const> Gateway::command_names() {
  return shell_.scratch.hold_sorted(shell_.commands.names());
}

std::span<const Builtin> Gateway::builtins() const { return shell_.builtins(); }

Result<std::string> Gateway::locate_utility(std::string_view name, bool uses_default_path) {
  return simi::locate_utility(shell_, name, uses_default_path);
}

Result<std::string> Gateway::locate_script(std::string_view name) {
  return PathSearch(name, shell_.variables.value_of("PATH"), sys::Access::kRead).next();
}

}  // namespace simi
