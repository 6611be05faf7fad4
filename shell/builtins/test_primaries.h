// The primaries of `test`, `[` and `[[`.
#pragma once

#include <cstdint>
#include <string_view>

#include "shell/exec/shell.h"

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

// The operands are followed by a NUL.
Result<bool> test_unary(Shell& shell, char letter, std::string_view operand);
Result<bool> test_binary(Shell& shell, std::string_view left, Comparison comparison, std::string_view right);

}  // namespace simi::builtins
