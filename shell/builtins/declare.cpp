// Built-ins that give variables their attributes and scope.
#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/own_process.h"

namespace simi::builtins {
namespace {

// The name in `name` or `name=value`.
Result<std::string_view> declared_name(std::string_view operand) {
  const size_t length = name_length(operand);
  if (length > 0 && (length == operand.size() || operand[length] == '=')) return slice(operand, 0, length);
  return error(take_until(operand, '='), "bad variable name");
}

void list_declarations(Call& call, std::string_view keyword) {
  for (Symbol* name : call.state.scratch.hold_sorted(call.state.variables.names())) {
    const Variable& variable = name->slot<Variable>();
    if (!(keyword == "export" ? variable.exported : variable.readonly)) continue;
    call.output.write(
        {keyword, " ", name->name(), variable.data ? join({"=", quoted(variable.value())}) : "", "\n"});
  }
}

}  // namespace

BuiltinResult export_or_readonly(Call& call, Arguments arguments) {
  const bool exports = arguments[0] == "export";
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "np"));
  if (line.operands.empty()) list_declarations(call, arguments[0]);
  for (const std::string_view operand : line.operands) {
    const Result<std::string_view> name = declared_name(operand);
    SIMI_TRY(name);
    const SymbolRef symbol(call.state.variables.names(), *name);
    if (operand.size() > (*name).size()) {
      SIMI_TRY(call.state.variables.assign(symbol, drop(operand, (*name).size() + 1)));
    }
    if (exports) {
      call.state.variables.set_exported(symbol, !line.has('n'));
    } else {
      call.state.variables.set_readonly(symbol);
    }
  }
  return kSuccess;
}

BuiltinResult local(Call& call, Arguments arguments) {
  if (!call.state.first_local) return error("not in a function");
  for (const std::string_view operand : arguments.subspan(1)) {
    if (operand == "-") {
      const Result<OwnProcess*> process = call.gateway.process();
      SIMI_TRY(process);
      (*process)->restore_options_on_return();
      continue;
    }
    const Result<std::string_view> name = declared_name(operand);
    SIMI_TRY(name);
    const SymbolRef symbol(call.state.variables.names(), *name);
    const bool is_new = !Variables::is_local_since(*call.state.first_local, symbol);
    if (is_new) call.state.variables.make_local(symbol);
    if (operand.size() > (*name).size()) {
      SIMI_TRY(call.state.variables.assign(symbol, drop(operand, (*name).size() + 1)));
    } else if (is_new) {
      const bool was_exported = symbol->slot<Variable>().exported;
      SIMI_TRY(call.state.variables.unset(symbol));
      call.state.variables.set_exported(symbol, was_exported);
    }
  }
  return kSuccess;
}

BuiltinResult unset(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "fv"));
  for (const std::string_view name : line.operands) {
    if (line.prefers('f', 'v')) {
      const Result<OwnProcess*> process = call.gateway.process();
      SIMI_TRY(process);
      (*process)->commands().set_function(name, nullptr);
    } else {
      if (!is_name(name)) return error(name, "bad variable name");
      SIMI_TRY(call.state.variables.unset(SymbolRef(call.state.variables.names(), name)));
    }
  }
  return kSuccess;
}

}  // namespace simi::builtins
