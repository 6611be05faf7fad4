// The options of a built-in, by the utility syntax guidelines (XBD 12.2).
#pragma once

#include <cstdint>
#include <string_view>

#include "shell/base/result.h"
#include "shell/state/parameters.h"

namespace simi {

class CommandLine {
 public:
  // `letters` is as for getopt: a colon follows each option that takes a value.
  Result<> parse(Arguments arguments, std::string_view letters);

  [[nodiscard]] bool has(char letter) const { return (given_ >> index_of(letter) & 1) != 0; }
  // Only for an option that was given.
  [[nodiscard]] CString value(char letter) const { return values_[index_of(letter)]; }
  // Whether `letter` was given, and later than any `rival`.
  [[nodiscard]] bool prefers(char letter, char rival) const {
    return has(letter) && (!has(rival) || order_[index_of(letter)] > order_[index_of(rival)]);
  }

  Arguments operands;

 private:
  static unsigned index_of(char letter) { return letter & 63; }

  uint64_t given_ = 0;
  uint32_t order_[64];
  const char* values_[64];
};

// For a built-in without options: its arguments, but for a first `--`.
inline Arguments operands_of(Arguments arguments) {
  return arguments.subspan(arguments.size() > 1 && arguments[1] == "--" ? 2 : 1);
}

// An operand that must be a number that fits an int, such as a descriptor.
Result<int> parse_count_operand(std::string_view text);
// Digits alone, of any number: the count of `break` or `shift`. It is at most UINT32_MAX.
Result<uint32_t> parse_large_count(std::string_view text);

}  // namespace simi
