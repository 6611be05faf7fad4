// Text between expansion and quote removal (XCU 2.6). Quoting is kept beside the text, one mask byte for
// each byte, so no byte value is reserved and nothing is ever escaped in band.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace simi {

using Mask = uint8_t;

inline constexpr Mask kUnquoted = 0;
inline constexpr Mask kQuoted = 1;      // Literal in a pattern.
inline constexpr Mask kSplittable = 2;  // From an unquoted expansion.
// These two mark a placeholder, which is no part of the text.
inline constexpr Mask kEmptyQuotes = 4;  // "" must still yield a field.
inline constexpr Mask kFieldBreak = 8;   // Between the parameters of $@.

struct MaskedText {
  std::string_view text;
  const Mask* mask;  // mask[i] describes text[i]. Null if all of the text is from an unquoted expansion.

  [[nodiscard]] Mask at(size_t i) const { return mask ? mask[i] : kSplittable; }
  [[nodiscard]] bool is_unquoted(size_t i, char c) const {
    return i < text.size() && text[i] == c && at(i) != kQuoted;
  }
  [[nodiscard]] MaskedText slice(size_t from, size_t to) const {
    return {{text.data() + from, to - from}, mask ? mask + from : nullptr};
  }
};

}  // namespace simi
