// The input is an expression for `=~`, a newline and a text. An alternative that never matches must not
// change the answer, though this one has a back-reference and so brings in the other matcher.
#include <string>

#include "shell/base/text.h"
#include "shell/fuzz/target.h"
#include "shell/regex/matches.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace simi;
  constexpr uint64_t kSteps = 300000;  // The sanitizers make a step slow.
  std::string_view text = fuzz::as_text(data, size);
  const std::string_view expression = take_until(text, '\n');
  const bool utf8 = size % 2 == 0;
  const Result<bool> plain = regex::matches(expression, text, utf8, kSteps);
  if (!plain) return 0;
  const Result<bool> extended = regex::matches(join({expression, "|(a)\\1^"}), text, utf8, kSteps);
  fuzz::require(!extended || *extended == *plain, "both matchers give the same answer");
  return 0;
}
