#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Decision dirname(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  // What two leading slashes mean is left to each system.
  if (options.operands.size() != 1 || options.operands[0].starts_with("//")) return kForProgram;
  run.write_line(directory_part(options.operands[0]));
  return run.print();
}

}  // namespace simi::utilities
