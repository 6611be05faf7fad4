#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Decision readlink(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "fn"));
  if (options.operands.size() != 1 || options.operands[0].starts_with("//")) return kForProgram;
  if (run.is_busybox && !options.given.empty()) return depends_on_build();
  const CString path = options.operands[0];
  const Result<std::string> target =
      options.has('f') ? run.gateway.real_path(path) : run.gateway.read_link(path);
  // That a file is no link is an answer, and has no message.
  if (!options.has('f') && target.error().code() == EINVAL) return run.print(1);
  SIMI_TRY(target);
  // What two leading slashes mean is left to each system, and so to each C library.
  if (options.has('f') && target->starts_with("//")) return kForProgram;
  run.output.append(*target);
  if (!options.has('n')) run.output.push_back('\n');
  return run.print();
}

}  // namespace simi::utilities
