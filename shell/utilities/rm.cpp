#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

// A directory, and whatever cannot be removed, is left to the program together with the operands after it.
Result<int> rm(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "frR"));
  const bool forces = options.has('f');
  // On a terminal it may ask first.
  if (options.operands.empty() || (!forces && *run.gateway.shell.is_terminal(0))) return kForProgram;
  for (const CString& path : options.operands) {
    const Result<> removed = ends_in_plain_name(path) ? run.gateway.remove_file(path) : kForProgram;
    if (!removed && !(forces && removed.error().code == ENOENT))
      return run.leave_to_program(options.operands, path);
  }
  run.has_output = false;
  return 0;
}

}  // namespace simi::utilities
