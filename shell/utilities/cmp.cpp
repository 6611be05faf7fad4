#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

// Programs word a difference in their own ways, so without -s only equal files are done here.
Decision cmp(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "s"));
  const Arguments files = options.operands;
  if (files.size() != 2 || files[0] == "-" || files[1] == "-") return kForProgram;
  // GNU goes by the sizes, and does not read a file that is given twice. That is right only for stored files.
  for (const CString file : files) {
    sys::FileStatus status;
    SIMI_TRY(run.gateway.get_status(file, status, true));
    if (status.st_blocks == 0 && (file.starts_with("/proc/") || file.starts_with("/sys/")))
      return kForProgram;
  }
  const Result<std::string_view> first = run.read(files[0]);
  SIMI_TRY(first);
  const std::string kept(*first);
  const Result<std::string_view> second = run.read(files[1]);
  SIMI_TRY(second);
  if (kept == *second) return run.print();
  return options.has('s') ? run.print(1) : kForProgram;
}

}  // namespace simi::utilities
