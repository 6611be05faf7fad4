// A matcher for the regular expressions that scripts mostly use: those with no alternative and no repeated
// group. Such an expression is a chain of links, each a set of characters with a least and a greatest count.
//
// Each link takes all that it can, and gives back only when the rest fails. The first way found is the one
// that POSIX asks for, since no other way ends any link later: where another did, the first could have
// crossed over to it there, and would have been tried before.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "shell/utilities/effort.h"

namespace simi::utilities {

// What the whole expression and each of its first groups matched.
using RegexGroups = std::array<std::string_view, 10>;

class RegexChain {
 public:
  static constexpr uint32_t kUnbounded = UINT32_MAX;
  enum class Anchor : uint8_t { kNone, kStart, kEnd };

  // `atom` is a bracket expression, a period, or one character with or without a backslash before it.
  void add(std::string_view atom, bool ignores_case);
  void add(Anchor anchor);
  void repeat_last(uint32_t least, uint32_t most);
  // Groups count from 1.
  void open_group(size_t number);
  void close_group(size_t number);

  // Looks for the first match that begins at `from` or later, in text that is ASCII.
  Result<bool> search(std::string_view text, size_t from, RegexGroups* groups, Effort& effort);

 private:
  struct Link {
    std::bitset<128> members;
    uint32_t least;
    uint32_t most;
    Anchor anchor;
    // Of the text that it has taken in the match under way.
    uint32_t begin;
    uint32_t count;

    void take_all(std::string_view text, size_t at);
  };
  // The links of a group are those from `first` up to `end`.
  struct Group {
    uint16_t first;
    uint16_t end;
  };

  Result<bool> match_at(std::string_view text, size_t at, Effort& effort);

  std::vector<Link> links_;
  std::array<Group, std::tuple_size_v<RegexGroups>> groups_{};
};

}  // namespace simi::utilities
