#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

// Whatever cannot be removed is left to the program, together with the operands after it.
Result<int> rm(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "frR"));
  const bool forces = options.has('f');
  // On a terminal it may ask first.
  if (!forces && (options.operands.empty() || run.gateway.shell.is_terminal(0).value_or(true)))
    return kForProgram;
  for (const CString& path : options.operands) {
    Result<> removed = ends_in_plain_name(path) ? run.gateway.remove_file(path) : kForProgram;
    if (forces && removed.error().code() == ENOENT) continue;
    if (removed.error().code() == EISDIR && (options.has('r') || options.has('R')))
      removed = run.gateway.remove_tree(path);
    if (!removed) return run.leave_to_program(options.operands, path);
  }
  run.has_output = false;
  return 0;
}

}  // namespace simi::utilities
