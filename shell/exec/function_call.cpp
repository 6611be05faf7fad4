#include "shell/exec/function_call.h"

#include "shell/exec/command.h"

namespace simi {
namespace {

Outcome run_body(Shell& shell, const Command& body, size_t first_local, Position position) {
  FunctionFrame frame{first_local};
  const ScopedValue in_function(shell.function, &frame);
  Variables::Scope locals(shell.variables);
  const Outcome outcome = run_command(shell, body, position);
  if (outcome.ends_shell()) locals.keep();
  if (frame.saved_options) [[unlikely]] {
    shell.options = *frame.saved_options;
    shell.apply_options();
  }
  return outcome.jump == Jump::kReturn ? outcome.status : outcome;
}

}  // namespace

[[gnu::noinline]] Outcome call_function(Shell& shell, const CommandEntry& entry, Arguments arguments,
                                        size_t first_local, Position position) {
  if (const Outcome step = take_step(shell); step.jumps()) return step;
  // The function may redefine itself while it runs.
  const TreeRef body(*entry.function_tree);
  const SymbolRef source(entry.function_source);
  const ScopedValue tree(shell.tree, &*body);
  const ScopedValue source_name(shell.source_name, source->name());
  const ScopedValue function_name(shell.function_name, arguments[0]);
  const ScopedValue line(shell.line, shell.line);
  const ScopedValue err_trap(shell.err_trap_is_off, shell.err_trap_is_off || !shell.options.errtrace);
  const ScopedIncrement depth(shell.call_depth);
  const Parameters::Scope parameters(shell.parameters, arguments.subspan(1));
  if (shell.options.posix) return run_body(shell, *entry.function, first_local, position);
  // In ash each set of positional parameters has its own `getopts` scan.
  const ScopedValue getopts(shell.getopts, {});
  return run_body(shell, *entry.function, first_local, position);
}

}  // namespace simi
