#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Result<int> rmdir(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  if (options.operands.empty()) return kForProgram;
  for (const CString& path : options.operands) {
    if (!run.gateway.remove_directory(path)) return run.leave_to_program(options.operands, path);
  }
  run.has_output = false;
  return 0;
}

}  // namespace simi::utilities
