#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Decision basename(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  const Arguments operands = options.operands;
  if (operands.empty() || operands.size() > 2) return kForProgram;
  std::string_view name = last_component(operands[0]);
  if (name.empty() && operands[0] != "/") return kForProgram;
  if (operands.size() == 2 && name.size() > operands[1].size() && name.ends_with(operands[1])) {
    name.remove_suffix(operands[1].size());
  }
  run.write_line(name.empty() ? "/" : name);
  return run.print();
}

}  // namespace simi::utilities
