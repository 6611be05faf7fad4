#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

// Only what one rename does: to a new name, or from a regular file onto another.
Decision mv(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "f"));
  if (options.operands.size() != 2) return kForProgram;
  const CString from = options.operands[0];
  const CString to = options.operands[1];
  if (!ends_in_plain_name(from) || !ends_in_plain_name(to)) return kForProgram;
  sys::FileStatus source;
  sys::FileStatus target;
  SIMI_TRY(run.gateway.get_status(from, source, false));
  const Result<> replaces = run.gateway.get_status(to, target, false);
  if (replaces.error().code() != ENOENT) {
    SIMI_TRY(replaces);
    const bool is_plain =
        S_ISREG(target.st_mode) && S_ISREG(source.st_mode) && !sys::is_same_file(source, target);
    // On a terminal it may ask first.
    if (!is_plain || (!options.has('f') && run.gateway.may_have_terminal())) return kForProgram;
  }
  SIMI_TRY(run.plan({Effect::Kind::kRename, to, from}));
  return run.act();
}

}  // namespace simi::utilities
