// Bracket expressions (XBD 9.3.5, with the changes of XCU 2.14.1). Ranges go by code point.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shell/base/arena.h"
#include "shell/pattern/mask.h"

namespace simi {

class Bracket {
 public:
  // Of `[:name:]`, with its marks.
  static constexpr size_t kLongestName = 33;

  // `position` is just past the `[`, and moves past the `]`. Null if the bracket is never closed.
  static const Bracket* compile(Arena& arena, MaskedText pattern, size_t& position, bool utf8);

  [[nodiscard]] bool matches(char32_t c) const {
    return negated_ != (c < 128 ? (ascii_[c / 64] >> c % 64 & 1) != 0 : holds_beyond_ascii(c));
  }

 private:
  struct Range {
    const Range* next;
    char32_t first;
    char32_t last;
  };

  void add_range(Arena& arena, char32_t first, char32_t last);
  bool add_class(std::string_view name);
  [[nodiscard]] bool holds_beyond_ascii(char32_t c) const;

  uint64_t ascii_[2] = {};
  const Range* ranges_ = nullptr;
  uint16_t classes_ = 0;
  bool negated_ = false;
  bool utf8_ = false;
};

}  // namespace simi
