#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"

namespace simi::builtins {
namespace {

std::vector<std::string> alias_names(Shell& shell) {
  std::vector<std::string> names;
  for (Symbol* name : shell.commands.names().sorted()) {
    if (name->slot<CommandEntry>().alias) names.emplace_back(name->name());
  }
  return names;
}

bool print_alias(Shell& shell, std::string_view name) {
  const std::optional<std::string_view> value = shell.commands.find_alias(name);
  if (value) shell.output.write({name, "=", quoted(*value), "\n"});
  return value.has_value();
}

}  // namespace

BuiltinResult alias(Shell& shell, Arguments arguments) {
  const Arguments operands = operands_of(arguments);
  if (operands.empty()) {
    for (const std::string& name : alias_names(shell)) print_alias(shell, name);
  }
  Outcome outcome;
  for (const std::string_view operand : operands) {
    if (const size_t equals = operand.find('=', 1); equals != std::string_view::npos) {
      shell.commands.set_alias(slice(operand, 0, equals), drop(operand, equals + 1));
    } else if (!print_alias(shell, operand)) {
      outcome = complain(shell, arguments, error(operand, "not found"));
    }
  }
  return outcome;
}

BuiltinResult unalias(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "a"));
  if (line.has('a')) {
    for (const std::string& name : alias_names(shell)) shell.commands.set_alias(name, std::nullopt);
    return kSuccess;
  }
  Outcome outcome;
  for (const std::string_view name : line.operands) {
    if (!shell.commands.find_alias(name)) outcome = complain(shell, arguments, error(name, "not found"));
    shell.commands.set_alias(name, std::nullopt);
  }
  return outcome;
}

}  // namespace simi::builtins
