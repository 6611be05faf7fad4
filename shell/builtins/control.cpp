// Built-ins that steer execution or run other code.
#include <algorithm>
#include <cerrno>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/own_process.h"
#include "shell/expand/fields.h"

namespace simi::builtins {
namespace {

// A status is its number's lowest eight bits, however long the number is.
BuiltinResult leave_with_status(Arguments arguments, Jump jump, int otherwise) {
  const Arguments operands = operands_of(arguments);
  if (operands.empty()) return Outcome(otherwise, jump);
  SIMI_TRY(parse_large_count(operands[0]));
  uint8_t status = 0;
  for (const char digit : operands[0]) status = status * 10 + digit_value(digit);
  return Outcome(status, jump);
}

BuiltinResult leave_loops(Call& call, Arguments arguments, Jump jump) {
  const Arguments operands = operands_of(arguments);
  const Result<uint32_t> count = operands.empty() ? 1 : parse_large_count(operands[0]);
  SIMI_TRY(count);
  if (*count == 0) return error("0", "illegal number");
  if (call.state.loop_depth == 0) return kSuccess;
  return Outcome(0, jump, std::min<uint32_t>(*count, call.state.loop_depth));
}

}  // namespace

BuiltinResult succeed(Call& /*call*/, Arguments /*arguments*/) { return kSuccess; }

BuiltinResult fail(Call& /*call*/, Arguments /*arguments*/) { return kFailure; }

BuiltinResult break_loop(Call& call, Arguments arguments) {
  return leave_loops(call, arguments, Jump::kBreak);
}

BuiltinResult continue_loop(Call& call, Arguments arguments) {
  return leave_loops(call, arguments, Jump::kContinue);
}

BuiltinResult return_from(Call& call, Arguments arguments) {
  const ShellState& state = call.state;
  const bool ends_trap = state.status_before_trap && state.trap_call_depth == state.call_depth;
  return leave_with_status(arguments, Jump::kReturn,
                           ends_trap ? *state.status_before_trap : state.last_status);
}

BuiltinResult exit(Call& call, Arguments arguments) {
  return leave_with_status(arguments, Jump::kExit,
                           call.state.status_before_trap.value_or(call.state.last_status));
}

BuiltinResult eval(Call& call, Arguments arguments) {
  const Arguments words = call.state.options.posix ? operands_of(arguments) : arguments.subspan(1);
  const CString text = words.size() == 1 ? words[0] : call.state.scratch.copy(join(words, " "));
  return call.gateway.run_string(text, call.position);
}

BuiltinResult dot(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, ""));
  if (line.operands.empty()) {
    (void)call.complain(error("a file name is needed"));
    return Outcome(kStatusError);
  }
  const std::string_view name = line.operands[0];
  const Result<std::string> path = contains(name, '/') ? std::string(name) : call.gateway.locate_script(name);
  if (!path) return path.error().code() == ENOENT ? error(name, "not found") : error(name, path.error());
  std::optional<Parameters::Scope> parameters;
  if (line.operands.size() > 1) parameters.emplace(call.state.parameters, line.operands.subspan(1));
  const BuiltinResult result = call.gateway.run_file(*path);
  return result ? result : error(join({"can't open ", name}), result.error());
}

BuiltinResult exec(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "a:"));
  if (line.operands.empty()) return kSuccess;
  Fields fields(call.state.scratch);
  for (const CString operand : line.operands) fields.push(operand);
  if (line.has('a')) fields.all()[0] = line.value('a');
  const Result<OwnProcess*> process = call.gateway.process();
  SIMI_TRY(process);
  const int status = (*process)->replace({line.operands[0], fields.all()});
  return Outcome(status, call.state.is_interactive() ? Jump::kNone : Jump::kExit);
}

BuiltinResult let(Call& call, Arguments arguments) {
  if (arguments.size() == 1) return error("expression expected");
  Result<int64_t> value = 0;
  for (const std::string_view expression : arguments.subspan(1)) {
    SIMI_TRY(value = call.gateway.evaluate(expression));
  }
  return Outcome(*value == 0);
}

}  // namespace simi::builtins
