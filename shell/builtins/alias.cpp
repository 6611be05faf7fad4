#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/own_process.h"

namespace simi::builtins {
namespace {

bool print_alias(Call& call, std::string_view name) {
  const std::string* const value = call.gateway.look_up(name).alias.get();
  if (value) call.output.write({name, "=", quoted(*value), "\n"});
  return value != nullptr;
}

Result<> set_alias(Call& call, std::string_view name, std::optional<std::string_view> value) {
  const Result<OwnProcess*> process = call.gateway.process();
  SIMI_TRY(process);
  (*process)->commands().set_alias(name, value);
  return {};
}

}  // namespace

BuiltinResult alias(Call& call, Arguments arguments) {
  const Arguments operands = operands_of(arguments);
  if (operands.empty()) {
    for (Symbol* name : call.gateway.command_names()) print_alias(call, name->name());
  }
  Outcome outcome;
  for (const std::string_view operand : operands) {
    if (const size_t equals = operand.find('=', 1); equals != std::string_view::npos) {
      SIMI_TRY(set_alias(call, slice(operand, 0, equals), drop(operand, equals + 1)));
    } else if (!print_alias(call, operand)) {
      outcome = call.complain(error(operand, "not found"));
    }
  }
  return outcome;
}

BuiltinResult unalias(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "a"));
  if (line.has('a')) {
    for (Symbol* name : call.gateway.command_names()) SIMI_TRY(set_alias(call, name->name(), std::nullopt));
    return kSuccess;
  }
  Outcome outcome;
  for (const std::string_view name : line.operands) {
    if (!call.gateway.look_up(name).alias) outcome = call.complain(error(name, "not found"));
    SIMI_TRY(set_alias(call, name, std::nullopt));
  }
  return outcome;
}

}  // namespace simi::builtins
