// The primaries of `test`, `[` and `[[`.
#pragma once

#include <cstdint>
#include <string_view>

#include "shell/exec/builtin.h"

namespace simi::builtins {

enum class Comparison : uint8_t {
  kNone,
  kSameText,
  kOtherText,
  kSortsBefore,
  kSortsAfter,
  kMatchesRegex,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kNewer,
  kOlder,
  kSameFile,
};

// `=~` is a comparison only in `[[`.
Comparison comparison_named(std::string_view word, bool is_conditional);
bool is_unary_primary(std::string_view word);

Result<bool> test_unary(Call& call, char letter, CString operand);
Result<bool> test_binary(Call& call, CString left, Comparison comparison, CString right);

}  // namespace simi::builtins
