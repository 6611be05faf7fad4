#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Result<int> cat(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  run.largest_input = kLargestQuickInput;
  const Arguments inputs = Run::inputs(options.operands);
  // A value in /sys may be read only once, so there must be no reason left to hand over after that.
  sys::FileStatus target;
  const bool is_final = inputs.size() == 1 && inputs[0].starts_with("/sys/") &&
                        run.gateway.prepare_output(sys::kPipeCapacity, target);
  for (const CString input : inputs) {
    const Result<std::string_view> text = run.read(input, is_final);
    SIMI_TRY(text);
    run.output.append(*text);
  }
  return 0;
}

}  // namespace simi::utilities
