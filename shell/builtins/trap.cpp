#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"

namespace simi::builtins {
namespace {

void print_trap(Shell& shell, int condition, bool with_defaults) {
  const std::string* action = shell.traps.listed_action(condition);
  if (!action && !with_defaults) return;
  const std::string name = condition == Traps::kErr ? "ERR" : sys::signal_name(condition);
  shell.output.write({"trap -- ", action ? quoted(*action) : "-", " ", name, "\n"});
}

}  // namespace

BuiltinResult trap(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "p"));
  Arguments conditions = line.operands;
  for (int condition = 0; conditions.empty() && condition < Traps::kCount; ++condition) {
    print_trap(shell, condition, line.has('p') && condition != SIGKILL && condition != SIGSTOP);
  }
  // A lone operand, or a first one that is a number, is a condition to reset.
  const std::string_view* action = nullptr;
  if (!line.has('p') && conditions.size() > 1 && !parse_count(conditions[0])) {
    if (conditions[0] != "-") action = conditions.data();
    conditions = conditions.subspan(1);
  }
  Outcome outcome;
  for (const std::string_view name : conditions) {
    const std::optional<int> condition =
        name == "ERR" || name == "err" ? Traps::kErr : sys::parse_signal(name);
    if (!condition) {
      outcome = complain(shell, arguments, error(name, "invalid signal specification"));
    } else if (line.has('p')) {
      print_trap(shell, *condition, true);
    } else {
      set_trap(shell, *condition, action);
    }
  }
  return outcome;
}

}  // namespace simi::builtins
