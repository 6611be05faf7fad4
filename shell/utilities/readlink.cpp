#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Result<int> readlink(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "fn"));
  if (options.operands.size() != 1 || options.operands[0].starts_with("//")) return kForProgram;
  const CString path = options.operands[0];
  const Result<std::string> target =
      options.has('f') ? run.gateway.real_path(path) : run.gateway.read_link(path);
  // That a file is no link is an answer, and has no message.
  if (!options.has('f') && target.error().code() == EINVAL) return 1;
  SIMI_TRY(target);
  run.output.append(*target);
  if (!options.has('n')) run.output.push_back('\n');
  return 0;
}

}  // namespace simi::utilities
