// The matcher for any regular expression. It follows every way at once, so its time is at most the length of
// the text times the number of states. It finds the leftmost and longest match, but not the groups.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "shell/base/list.h"
#include "shell/regex/effort.h"
#include "shell/regex/parts.h"
#include "shell/regex/reader.h"

namespace simi::regex {

class Automaton : Pinned {
 public:
  static constexpr size_t kMostStates = 250000;
  static constexpr uint32_t kNowhere = UINT32_MAX;

  // It leads to the state after it unless it `only_jumps`, and also to `jump` unless that is kNowhere.
  struct State {
    const Part* test;  // A character to take, an anchor, an end of a group, a back-reference, or null.
    uint32_t jump;
    bool only_jumps;
    uint64_t last_entered;  // As `time_` was then.
  };

  // For a new object. Counts are written out, so a short expression may need too many states.
  Result<> assign(Parts parts, const Facts& facts, Encoding encoding);
  // Looks for the first match that begins at `from` or later. `match` may be null. A back-reference stands
  // for any text here, so with one, only the answer "no" is final.
  Result<bool> search(std::string_view text, size_t from, std::string_view* match, Effort& effort);

  // The last one is that of a match. A back-reference jumps over the states that stand in for it.
  [[nodiscard]] std::span<const State> states() const { return states_; }

 private:
  struct Way {
    size_t state;
    size_t begin;  // In the text.
  };

  // These move `part` past those that they have added. They fail for want of stack, or with too many states.
  bool add_alternatives(const Part*& part);
  bool add_piece(const Part*& part);
  bool add_once(const Part*& part);
  uint32_t add_state(const Part* test, uint32_t jump = kNowhere, bool only_jumps = false);
  // Until they land, the jumps to one place form a list, each leading to the one before it.
  void land_here(uint32_t last_jump);

  // Follows a way as far as it goes without a character. Returns how many states it entered.
  size_t follow(Way way, std::string_view text, size_t at);

  Parts parts_;
  List<State> states_;
  bool utf8_ = false;
  unsigned referenced_groups_ = 0;  // Only the ends of these have states.
  size_t steps_for_wide_character_ = 0;
  uint64_t time_ = 0;  // It goes up with each position of each search.
  List<Way> waiting_;  // For a character, the leftmost first.
  List<Way> advancing_;
  List<size_t> untried_;
};

}  // namespace simi::regex
