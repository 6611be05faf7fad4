#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Result<int> dirname(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  // What two leading slashes mean is left to each system.
  if (options.operands.size() != 1 || options.operands[0].starts_with("//")) return kForProgram;
  const std::string_view path = options.operands[0];
  const std::string_view parent = parent_of(path);
  run.write_line(!parent.empty() ? parent : path.starts_with('/') ? "/" : ".");
  return 0;
}

}  // namespace simi::utilities
