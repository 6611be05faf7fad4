// Built-ins that give variables their attributes and scope.
#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"

namespace simi::builtins {
namespace {

// The name in `name` or `name=value`.
Result<std::string_view> declared_name(std::string_view operand) {
  const size_t length = name_length(operand);
  if (length > 0 && (length == operand.size() || operand[length] == '=')) return slice(operand, 0, length);
  return error(take_until(operand, '='), "bad variable name");
}

void list_declarations(Shell& shell, std::string_view keyword) {
  for (Symbol* name : shell.variables.names().sorted()) {
    const Variable& variable = name->slot<Variable>();
    if (!(keyword == "export" ? variable.exported : variable.readonly)) continue;
    shell.output.write(
        {keyword, " ", name->name(), variable.data ? join({"=", quoted(variable.value())}) : "", "\n"});
  }
}

}  // namespace

BuiltinResult export_or_readonly(Shell& shell, Arguments arguments) {
  const bool exports = arguments[0] == "export";
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "np"));
  if (line.operands.empty()) list_declarations(shell, arguments[0]);
  for (const std::string_view operand : line.operands) {
    const Result<std::string_view> name = declared_name(operand);
    SIMI_TRY(name);
    const SymbolRef symbol(shell.variables.names(), *name);
    if (operand.size() > (*name).size()) {
      SIMI_TRY(shell.variables.assign(symbol, drop(operand, (*name).size() + 1)));
    }
    if (exports) {
      shell.variables.set_exported(symbol, !line.has('n'));
    } else {
      shell.variables.set_readonly(symbol);
    }
  }
  return kSuccess;
}

BuiltinResult local(Shell& shell, Arguments arguments) {
  if (!shell.function) return error("not in a function");
  for (const std::string_view operand : arguments.subspan(1)) {
    if (operand == "-") {
      SIMI_TRY(shell.require_process());  // The frame may be that of a function outside the subshell.
      if (!shell.function->saved_options) shell.function->saved_options = shell.options;
      continue;
    }
    const Result<std::string_view> name = declared_name(operand);
    SIMI_TRY(name);
    const SymbolRef symbol(shell.variables.names(), *name);
    const bool is_new = !Variables::is_local_since(shell.function->first_local, symbol);
    if (is_new) shell.variables.make_local(symbol);
    if (operand.size() > (*name).size()) {
      SIMI_TRY(shell.variables.assign(symbol, drop(operand, (*name).size() + 1)));
    } else if (is_new) {
      const bool was_exported = symbol->slot<Variable>().exported;
      SIMI_TRY(shell.variables.unset(symbol));
      shell.variables.set_exported(symbol, was_exported);
    }
  }
  return kSuccess;
}

BuiltinResult unset(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "fv"));
  for (const std::string_view name : line.operands) {
    if (line.prefers('f', 'v')) {
      SIMI_TRY(shell.require_process());
      shell.commands.unset_function(name);
    } else {
      if (!is_name(name)) return error(name, "bad variable name");
      SIMI_TRY(shell.variables.unset(SymbolRef(shell.variables.names(), name)));
    }
  }
  return kSuccess;
}

}  // namespace simi::builtins
