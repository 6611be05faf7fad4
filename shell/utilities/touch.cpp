#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

// Only new files. GNU opens one that exists and busybox does not, which whoever watches the file can tell.
Result<int> touch(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  if (options.operands.empty()) return kForProgram;
  for (const CString& path : options.operands) {
    if (path == "-" || !ends_in_plain_name(path) || !run.gateway.make_file(path))
      return run.leave_to_program(options.operands, path);
  }
  run.has_output = false;
  return 0;
}

}  // namespace simi::utilities
