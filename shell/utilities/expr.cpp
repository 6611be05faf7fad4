#include <algorithm>

#include "shell/base/text.h"
#include "shell/utilities/expr_evaluator.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

// A busybox may be built to calculate with 32 bits. From nine digits in all, no larger number can be made.
bool needs_few_bits(Arguments words) {
  if (std::find(words.begin(), words.end(), ":") != words.end()) return words.size() == 3;
  size_t digits = 0;
  for (const CString word : words) digits += std::count_if(word.begin(), word.end(), is_digit);
  return digits <= 9;
}

}  // namespace

Decision expr(Run& run) {
  const Arguments words = run.arguments.subspan(1);
  if (run.is_busybox && !needs_few_bits(words)) return depends_on_build();
  const Result<ExprValue> value = evaluate_expr(words, run.gateway.has_plain_locale);
  SIMI_TRY(value);
  run.write_line(value->text);
  return run.print(value->is_null ? 1 : 0);
}

}  // namespace simi::utilities
