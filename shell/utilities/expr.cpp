#include "shell/utilities/expr_evaluator.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Result<int> expr(Run& run) {
  Result<ExprValue> value = evaluate_expr(run.arguments.subspan(1), run.has_plain_locale);
  SIMI_TRY(value);
  run.write_line(value->text);
  return value->is_null ? 1 : 0;
}

}  // namespace simi::utilities
