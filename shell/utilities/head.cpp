#include "shell/base/text.h"
#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Decision head(Run& run) {
  // In the old form, `head -5`, the count stands where the name of the utility would.
  const bool has_old_form = run.arguments.size() > 1 && run.arguments[1].starts_with('-') &&
                            parse_count(run.arguments[1].from(1)).has_value();
  OptionList options;
  SIMI_TRY(options.parse(run.arguments.subspan(has_old_form), has_old_form ? "" : "c:n:"));
  if (options.given.size() > 1 || options.operands.size() > 1) return kForProgram;
  const CString number = has_old_form            ? run.arguments[1].from(1)
                         : options.given.empty() ? "10"
                                                 : options.given[0].value;
  const size_t count = parse_count(number).value_or(0);
  if (count == 0) return kForProgram;
  if (run.is_busybox && (has_old_form || options.has('c'))) return depends_on_build();

  const Result<std::string_view> text = run.read(Run::inputs(options.operands)[0]);
  SIMI_TRY(text);
  std::string_view rest = *text;
  if (options.has('c')) {
    rest.remove_prefix(std::min(count, rest.size()));
  } else {
    for (size_t line = 0; line < count && !rest.empty(); ++line) take_until(rest, '\n');
  }
  // GNU reads no more bytes than it is asked for, even from a pipe.
  const bool shares_input = run.gateway.shared_input_read() > 0;
  if (!rest.empty()) SIMI_TRY(options.has('c') && shares_input ? kForProgram : run.stop_early());
  run.output.append(slice(*text, 0, (*text).size() - rest.size()));
  return run.print();
}

}  // namespace simi::utilities
