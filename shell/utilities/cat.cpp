#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Decision cat(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  run.largest_input = kLargestQuickInput;
  for (const CString input : Run::inputs(options.operands)) {
    const Result<std::string_view> text = run.read(input);
    SIMI_TRY(text);
    run.output.append(*text);
  }
  return run.print();
}

}  // namespace simi::utilities
