// The input is the arguments of `expr`, between spaces. Parentheses around them must not change the value.
#include <string>
#include <vector>

#include "shell/base/text.h"
#include "shell/fuzz/target.h"
#include "shell/utilities/expr_evaluator.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace simi;
  std::vector<std::string> texts{"("};
  for (std::string_view rest = fuzz::as_text(data, size); !rest.empty();)
    texts.emplace_back(take_until(rest, ' '));
  texts.emplace_back(")");
  const std::vector<CString> words(texts.begin(), texts.end());
  Result<utilities::ExprValue> plain =
      utilities::evaluate_expr(Arguments(words).subspan(1, words.size() - 2), true);
  if (!plain) return 0;
  fuzz::require(plain->is_null == (plain->text.empty() || plain->text == "0"),
                "the status follows the value");
  // One more level may be too deep.
  Result<utilities::ExprValue> enclosed = utilities::evaluate_expr(words, true);
  fuzz::require(!enclosed || enclosed->text == plain->text, "parentheses keep the value");
  return 0;
}
