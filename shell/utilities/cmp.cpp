#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

// Programs word a difference in their own ways, so without -s only equal files are done here.
Result<int> cmp(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "s"));
  const Arguments files = options.operands;
  if (files.size() != 2 || files[0] == "-" || files[1] == "-") return kForProgram;
  const Result<std::string_view> first = run.read(files[0]);
  SIMI_TRY(first);
  const std::string kept(*first);
  const Result<std::string_view> second = run.read(files[1]);
  SIMI_TRY(second);
  if (kept == *second) return 0;
  return options.has('s') ? Result(1) : kForProgram;
}

}  // namespace simi::utilities
