// Built-ins that steer execution or run other code.
#include <unistd.h>

#include <algorithm>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/command_search.h"
#include "shell/exec/external_command.h"
#include "shell/exec/source_runner.h"

namespace simi::builtins {
namespace {

Result<int> count_or(Arguments arguments, int otherwise) {
  const Arguments operands = operands_of(arguments);
  return operands.empty() ? otherwise : parse_count_operand(operands[0]);
}

BuiltinResult leave_loops(Shell& shell, Arguments arguments, Jump jump) {
  const Result<int> count = count_or(arguments, 1);
  SIMI_TRY(count);
  if (*count == 0) return error("0", "illegal number");
  if (shell.loop_depth == 0) return kSuccess;
  return Outcome(0, jump, std::min<unsigned>(*count, shell.loop_depth));
}

}  // namespace

BuiltinResult succeed(Shell& /*shell*/, Arguments /*arguments*/) { return kSuccess; }

BuiltinResult fail(Shell& /*shell*/, Arguments /*arguments*/) { return kFailure; }

BuiltinResult break_loop(Shell& shell, Arguments arguments) {
  return leave_loops(shell, arguments, Jump::kBreak);
}

BuiltinResult continue_loop(Shell& shell, Arguments arguments) {
  return leave_loops(shell, arguments, Jump::kContinue);
}

BuiltinResult return_from(Shell& shell, Arguments arguments) {
  const bool ends_trap = shell.status_before_trap && shell.trap_call_depth == shell.call_depth;
  const Result<int> status = count_or(arguments, ends_trap ? *shell.status_before_trap : shell.last_status);
  SIMI_TRY(status);
  return Outcome(*status, Jump::kReturn);
}

BuiltinResult exit(Shell& shell, Arguments arguments) {
  const Result<int> status = count_or(arguments, shell.status_before_trap.value_or(shell.last_status));
  SIMI_TRY(status);
  return Outcome(*status, Jump::kExit);
}

BuiltinResult eval(Shell& shell, Arguments arguments) {
  const Position position = shell.builtin_context.position;
  const Arguments words = shell.options.posix ? operands_of(arguments) : arguments.subspan(1);
  return run_string(shell, words.size() == 1 ? words[0] : shell.scratch.copy(join(words, ' ')), position);
}

BuiltinResult dot(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, ""));
  if (line.operands.empty()) {
    (void)complain(shell, arguments, error("a file name is needed"));
    return Outcome(kStatusError);
  }
  const std::string_view name = line.operands[0];
  const Result<std::string> path =
      contains(name, '/') ? std::string(name) : search_path(name, shell.variables.value_of("PATH"), R_OK);
  if (!path) return error(name, "not found");
  ScriptSource source(shell);
  if (const Result<> opened = source.open((*path).c_str()); !opened) {
    return error(join({"can't open ", name}), opened.error());
  }
  if (line.operands.size() == 1) return run_dot_script(shell, source, *path);
  const Parameters::Scope parameters(shell.parameters, line.operands.subspan(1));
  return run_dot_script(shell, source, *path);
}

BuiltinResult exec(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "a:"));
  if (line.operands.empty()) return kSuccess;
  Fields fields(shell.scratch);
  for (const std::string_view operand : line.operands) fields.push(operand);
  if (line.has('a')) fields.all()[0] = line.value('a');
  shell.jobs.set_control(false, false);
  const int status = replace_process(shell, {line.operands[0], fields.all()});
  shell.apply_options();
  return Outcome(status, shell.is_interactive() ? Jump::kNone : Jump::kExit);
}

BuiltinResult let(Shell& shell, Arguments arguments) {
  if (arguments.size() == 1) return error("expression expected");
  Result<int64_t> value = 0;
  for (const std::string_view expression : arguments.subspan(1)) {
    SIMI_TRY(value = shell.expander.evaluate(expression));
  }
  return Outcome(*value == 0);
}

}  // namespace simi::builtins
