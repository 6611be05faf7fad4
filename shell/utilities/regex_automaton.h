// The matcher for a regular expression with alternatives or repeated groups. It follows every way at once,
// and finds the leftmost and longest match but not its groups.
//
// The C library would do this too, but musl's finds a wrong match for `$|^`, `.{2}|a{2}a?(a)?` and others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "shell/utilities/effort.h"
#include "shell/utilities/regex_parts.h"

namespace simi::utilities {

class RegexAutomaton {
 public:
  void assign(RegexParts parts);
  // As Regex::search, but it sets only the first of the groups.
  Result<bool> search(std::string_view text, size_t from, RegexGroups* groups, Effort& effort);

 private:
  // It leads to the state after it unless it `only_jumps`, and also to `jump` unless that is kNowhere.
  struct State {
    const RegexPart* test;  // A character to take, an anchor, or null.
    size_t jump;
    bool only_jumps;
    uint64_t last_entered;  // As `time_` was then.
  };
  struct Way {
    size_t state;
    size_t begin;  // In the text.
  };
  static constexpr size_t kNowhere = SIZE_MAX;

  // These return the part after those that they have added.
  const RegexPart* add_alternatives(const RegexPart* part);
  const RegexPart* add_piece(const RegexPart* part);
  const RegexPart* add_once(const RegexPart* part);
  size_t add_jump(size_t target = kNowhere, bool only_jumps = false);
  void land_here(size_t jump);

  // Follows a way as far as it goes without a character. Returns how many states it entered.
  size_t follow(Way way, size_t at, size_t size);

  RegexParts parts_;
  std::vector<State> states_;  // The last one is that of a match.
  uint64_t time_ = 0;          // It goes up with each position of each search.
  std::vector<Way> waiting_;   // For a character, the leftmost first.
  std::vector<Way> advancing_;
  std::vector<size_t> untried_;
};

}  // namespace simi::utilities
