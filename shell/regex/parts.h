// A regular expression as the list of its parts, which is what the matchers work from.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "shell/base/arena.h"
#include "shell/base/list.h"
#include "shell/pattern/bracket.h"

namespace simi::regex {

// Of the expression and of the texts that it is matched against.
enum class Encoding : uint8_t { kAscii, kBytes, kUtf8 };

struct Part {
  enum class Kind : uint8_t {
    kCharacter,
    kStart,
    kEnd,
    kOpen,
    kOr,
    kClose,
    kBackReference,
    // The members of these are the characters of a word.
    kWordStart,
    kWordEnd,
    kWordEdge,
    kNoWordEdge,
  };
  static constexpr uint32_t kUnbounded = UINT32_MAX;

  Kind kind;
  uint8_t group;    // The one that it opens, closes or refers to, if that is among the first nine.
  bool is_negated;  // For characters beyond ASCII.
  // How often the character or back-reference occurs, or the group that this part opens. Otherwise 0.
  uint32_t least;
  uint32_t most;
  // Beyond ASCII, the members are those of the bracket if there is one, and otherwise this one.
  char32_t wide_member;
  const Bracket* wide_members;
  std::bitset<128> members;

  static Part character(char32_t c);
  // `list` is what follows the `[` of a valid bracket expression and any `^`, with the `]`.
  static Part one_of(std::string_view list, Encoding encoding, Arena& arena);
  // Adds the other case of each ASCII letter.
  void ignore_case();
  void negate();

  [[nodiscard]] bool takes_ascii(char c) const { return members[static_cast<unsigned char>(c)]; }
  [[nodiscard]] bool takes(char32_t c) const { return c < members.size() ? members[c] : takes_wide(c); }
  [[nodiscard]] bool takes_wide(char32_t c) const;

  // False for `^` or `$` out of place.
  [[nodiscard]] bool fits_ends(size_t at, size_t size) const {
    return kind == Kind::kStart ? at == 0 : kind != Kind::kEnd || at == size;
  }
  // False for any anchor out of place.
  [[nodiscard]] bool fits(std::string_view text, size_t at, bool utf8) const;
};

using Parts = List<Part>;
// What the whole expression and each of its first groups matched.
using Groups = std::array<std::string_view, 10>;

}  // namespace simi::regex
