#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

// Only what one rename does: to a new name, or from a regular file onto another.
Result<int> mv(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "f"));
  if (options.operands.size() != 2) return kForProgram;
  const CString from = options.operands[0];
  const CString to = options.operands[1];
  if (!ends_in_plain_name(from) || !ends_in_plain_name(to)) return kForProgram;
  Gateway& shell = run.gateway.shell;
  sys::FileStatus source;
  sys::FileStatus target;
  const Result<bool> replaces = shell.get_status(to, target, false);
  SIMI_TRY(replaces);
  if (*replaces) {
    const bool is_plain = S_ISREG(target.st_mode) && shell.get_status(from, source, false).value_or(false) &&
                          S_ISREG(source.st_mode) && !sys::is_same_file(source, target);
    // On a terminal it may ask first.
    if (!is_plain || (!options.has('f') && shell.is_terminal(0).value_or(true))) return kForProgram;
  }
  SIMI_TRY(run.gateway.rename(from, to));
  run.has_output = false;
  return 0;
}

}  // namespace simi::utilities
