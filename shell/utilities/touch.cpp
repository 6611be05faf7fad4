#include "shell/utilities/entries.h"
#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

// Only new files. GNU opens one that exists and busybox does not, which whoever watches the file can tell.
Decision touch(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  if (options.operands.empty() || !have_distinct_names(options.operands)) return kForProgram;
  for (const CString path : options.operands) {
    SIMI_TRY(path == "-" ? kForProgram : check_free_name(run, path));
    // Whoever else makes it meanwhile gives it the present time too.
    SIMI_TRY(run.plan({.kind = Effect::Kind::kMakeFile, .path = path, .harmless_error = EEXIST}));
  }
  return run.act();
}

}  // namespace simi::utilities
