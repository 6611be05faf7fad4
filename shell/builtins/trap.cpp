#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/own_process.h"

namespace simi::builtins {
namespace {

Result<> print_trap(Call& call, const OwnProcess& process, int condition, bool with_defaults) {
  const std::string name = condition == Traps::kErr ? "ERR" : sys::signal_name(condition);
  const Result<const char*> action = process.listed_trap(condition);
  if (!action) return error(name, action.error());
  if (*action || with_defaults)
    call.output.write({"trap -- ", *action ? quoted(*action) : "-", " ", name, "\n"});
  return {};
}

}  // namespace

BuiltinResult trap(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "p"));
  const Result<OwnProcess*> process = call.gateway.process();
  SIMI_TRY(process);
  Arguments conditions = line.operands;
  for (int condition = 0; conditions.empty() && condition < Traps::kCount; ++condition) {
    SIMI_TRY(print_trap(call, **process, condition,
                        line.has('p') && condition != SIGKILL && condition != SIGSTOP));
  }
  // A lone operand, or a first one that is a number, is a condition to reset.
  const CString* action = nullptr;
  if (!line.has('p') && conditions.size() > 1 && !parse_count(conditions[0])) {
    if (conditions[0] != "-") action = conditions.data();
    conditions = conditions.subspan(1);
  }
  Outcome outcome;
  for (const std::string_view name : conditions) {
    const std::optional<int> condition =
        name == "ERR" || name == "err" ? Traps::kErr : sys::parse_signal(name);
    if (!condition) {
      outcome = call.complain(error(name, "invalid signal specification"));
    } else if (line.has('p')) {
      SIMI_TRY(print_trap(call, **process, *condition, true));
    } else if (const Result<> set = (*process)->set_trap(*condition, action); !set) {
      outcome = call.complain(error(name, set.error()));
    }
  }
  return outcome;
}

}  // namespace simi::builtins
