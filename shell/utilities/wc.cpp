#include <algorithm>

#include "shell/base/text.h"
#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

// Programs differ in whether a control character can begin a word.
Result<size_t> count_words(std::string_view text) {
  size_t words = 0;
  bool is_in_word = false;
  for (const char c : text) {
    if (!is_space(c) && (c < ' ' || c > '~')) return kForProgram;
    words += !is_space(c) && !is_in_word;
    is_in_word = !is_space(c);
  }
  return words;
}

}  // namespace

// One count of one input: otherwise programs line the numbers up differently.
Decision wc(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "clw"));
  const CString input = Run::inputs(options.operands)[0];
  if (options.given.size() != 1 || options.operands.size() > 1 || contains(input, '\n')) return kForProgram;
  if (!options.operands.empty() && input == "-") return kForProgram;
  const Result<std::string_view> text = run.read(input);
  SIMI_TRY(text);
  const Result<size_t> count = options.has('w') ? count_words(*text)
                               : options.has('l')
                                   ? static_cast<size_t>(std::count((*text).begin(), (*text).end(), '\n'))
                                   : (*text).size();
  SIMI_TRY(count);
  const Decimal number(static_cast<int64_t>(*count));
  run.write_line(options.operands.empty() ? join({number}) : join({number, " ", input}));
  return run.print();
}

}  // namespace simi::utilities
