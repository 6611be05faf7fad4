// The expressions of `expr`.
#pragma once

#include <string>

#include "shell/base/result.h"
#include "shell/state/parameters.h"

namespace simi::utilities {

struct ExprValue {
  std::string text;
  bool is_null;  // Empty or zero.
};

// It fails for whatever is an error, an extension, or treated differently by some program.
Result<ExprValue> evaluate_expr(Arguments words, bool has_plain_locale);

}  // namespace simi::utilities
