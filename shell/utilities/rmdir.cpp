#include "shell/utilities/entries.h"
#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Decision rmdir(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  if (options.operands.empty() || !have_distinct_names(options.operands)) return kForProgram;
  for (const CString operand : options.operands) {
    const CString path = run.gateway.scratch.copy(without_trailing_slashes(operand));
    sys::FileStatus status;
    SIMI_TRY(run.gateway.get_status(path, status, false));
    if (!S_ISDIR(status.st_mode) || !ends_in_plain_name(path)) return kForProgram;
    if (run.has_effects()) SIMI_TRY(UtilityGateway::check_removal(directory_of(run, path), path, 0));
    SIMI_TRY(run.plan({Effect::Kind::kRemoveDirectory, path}));
  }
  return run.act();
}

}  // namespace simi::utilities
