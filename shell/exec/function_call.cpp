#include "shell/exec/function_call.h"

#include "shell/exec/command.h"

namespace simi {
namespace {

Outcome run_body(Shell& shell, const Command& body, uint32_t first_local, Position position) {
  std::optional<Options> saved_options;  // By `local -`.
  const ScopedValue options(shell.options_to_restore, &saved_options);
  const ScopedValue in_function(shell.first_local, first_local);
  Variables::Scope locals(shell.variables);
  const Outcome outcome = run_command(shell, body, position);
  if (outcome.ends_shell()) [[unlikely]] {
    locals.keep();
    if (!shell.first_local_at_exit) shell.first_local_at_exit = first_local;
  }
  if (saved_options && outcome.jump != Jump::kExit) [[unlikely]] {
    shell.options = *saved_options;
    (void)shell.gateway.apply_options();
  }
  return outcome.jump == Jump::kReturn ? outcome.status : outcome;
}

}  // namespace

[[gnu::noinline]] Outcome call_function(Shell& shell, const Function& function, Arguments arguments,
                                        size_t first_local, Position position) {
  // The function may redefine itself while it runs.
  const Command& body = function.body;
  const TreeRef held(*function.tree);
  const Frame frame(shell.frame, shell.line_in_file(), arguments[0], (*held).place_of(0).file);
  const ScopedValue tree(shell.tree, &*held);
  const ScopedValue source_name(shell.source_name, shell.tree->source_name);
  const ScopedValue function_name(shell.function_name, arguments[0]);
  const ScopedValue line(shell.line, shell.line);
  const ScopedValue err_trap(shell.err_trap_is_off, shell.err_trap_is_off || !shell.options.errtrace);
  const ScopedIncrement depth(shell.call_depth);
  const Parameters::Scope parameters(shell.parameters, arguments.subspan(1));
  if (shell.options.posix) return run_body(shell, body, first_local, position);
  // In ash each set of positional parameters has its own `getopts` scan.
  const ScopedValue getopts(shell.getopts, {});
  return run_body(shell, body, first_local, position);
}

}  // namespace simi
