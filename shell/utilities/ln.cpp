#include "shell/utilities/entries.h"
#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

// Only a symbolic link under a name that is free, where -f and -n have nothing to decide.
Decision ln(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "fns"));
  if (!options.has('s') || options.operands.size() != 2) return kForProgram;
  SIMI_TRY(check_free_name(run, options.operands[1]));
  SIMI_TRY(run.plan({Effect::Kind::kMakeLink, options.operands[1], options.operands[0]}));
  return run.act();
}

}  // namespace simi::utilities
