#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

// Only a symbolic link under a name that is free, where -f and -n have nothing to decide.
Result<int> ln(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "fns"));
  if (!options.has('s') || options.operands.size() != 2 || !ends_in_plain_name(options.operands[1]))
    return kForProgram;
  SIMI_TRY(run.gateway.make_link(options.operands[0], options.operands[1]));
  run.has_output = false;
  return 0;
}

}  // namespace simi::utilities
