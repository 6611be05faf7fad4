// A regular expression as the list of its parts, which is what the matchers work from.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace simi::utilities {

struct RegexPart {
  enum class Kind : uint8_t { kCharacter, kStart, kEnd, kOpen, kOr, kClose };
  static constexpr uint32_t kUnbounded = UINT32_MAX;

  Kind kind;
  // How often the character occurs, or the group that this part opens. Otherwise 0.
  uint32_t least;
  uint32_t most;
  std::bitset<128> members;

  // `atom` is a bracket expression, a period, or one character with or without a backslash before it.
  static RegexPart character(std::string_view atom, bool ignores_case);

  [[nodiscard]] bool takes(char c) const { return members[static_cast<unsigned char>(c)]; }
  // False for an anchor that is out of place.
  [[nodiscard]] bool fits(size_t at, size_t size) const {
    return kind == Kind::kStart ? at == 0 : kind != Kind::kEnd || at == size;
  }
};

using RegexParts = std::vector<RegexPart>;
// What the whole expression and each of its first groups matched.
using RegexGroups = std::array<std::string_view, 10>;

}  // namespace simi::utilities
