#include "shell/regex/backtracking.h"

#include <algorithm>
#include <bit>
#include <cerrno>

#include "shell/base/list.h"
#include "shell/base/text.h"
#include "shell/base/utf8.h"

namespace simi::regex {
namespace {

using enum Part::Kind;

constexpr size_t kUnset = SIZE_MAX;
constexpr size_t kLongestTrail = size_t{1} << 20;
constexpr size_t kMostRows = 16384;
constexpr size_t kScatter = 40503;
constexpr size_t kStepsForState = 6;

class Backtracker {
 public:
  Backtracker(std::span<const Automaton::State> states, std::string_view text, bool utf8, unsigned groups)
      : states_(states),
        text_(text),
        utf8_(utf8),
        groups_(groups),
        rows_(std::min<uint64_t>(uint64_t{states.size()} * (text.size() + 1) * 4, kMostRows) | 1),
        marks_(states.size() + 2 * Groups().size(), kUnset),
        choices_(rows_ * (2 + 2 * std::popcount(groups)), kUnset) {}

  Result<bool> matches_from(size_t start, size_t steps_for_state, Effort& effort) {
    for (next_ = 0, at_ = start; next_ + 1 < states_.size();) {
      SIMI_TRY(effort.spend(steps_for_state + std::exchange(bytes_compared_, 0) / 8));
      if (trail_.size() + 2 > kLongestTrail) return Error{ENOMEM};
      if (!advance() && !go_back()) return false;
    }
    return true;
  }

 private:
  // A way that is left to try, or a mark to put back on the way there.
  struct Return {
    uint32_t index;  // Of the state or mark.
    bool is_way;
    size_t position;
  };

  // The marks are where each loop last went round, and then where each group begins and ends.
  [[nodiscard]] size_t mark_of(const Part& part) const { return states_.size() + size_t{2} * part.group; }

  void set_mark(size_t index) {
    trail_.push_back({static_cast<uint32_t>(index), false, std::exchange(marks_[index], at_)});
  }

  // Passes one state, if the text allows it.
  bool advance() {
    const size_t index = next_++;
    const Automaton::State& state = states_[index];
    if (state.test) return passes(*state.test, state.jump);
    if (state.only_jumps) next_ = state.jump;
    if (state.only_jumps || state.jump == Automaton::kNowhere) return true;
    // A loop goes round once more, unless its last round took nothing.
    const bool is_loop = state.jump <= index;
    if (is_loop && marks_[index] == at_) return true;
    if (!is_new_choice(index)) return false;
    trail_.push_back({is_loop ? static_cast<uint32_t>(next_) : state.jump, true, at_});
    if (is_loop) {
      set_mark(index);
      next_ = state.jump;
    }
    return true;
  }

  // Nothing new comes of a choice that was met before at the same place and with the same groups.
  bool is_new_choice(size_t index) {
    size_t choice[2 + 2 * Groups().size()] = {index, at_};
    size_t size = 2;
    for (size_t mark = 0; groups_ >> mark / 2 != 0; ++mark) {
      if (groups_ >> mark / 2 & 1) choice[size++] = marks_[states_.size() + mark];
    }
    size_t hash = 0;
    for (size_t i = 0; i < size; ++i) hash = hash * kScatter + choice[i];
    size_t* const row = &choices_[hash % rows_ * size];
    bool is_new = false;
    for (size_t i = 0; i < size; ++i) is_new |= std::exchange(row[i], choice[i]) != choice[i];
    return is_new;
  }

  bool passes(const Part& part, size_t jump) {
    if (part.kind == kOpen || part.kind == kClose) {
      set_mark(mark_of(part) + (part.kind == kClose));
      return true;
    }
    const std::string_view rest = drop(text_, at_);
    if (part.kind == kBackReference) {
      const size_t end = marks_[mark_of(part) + 1];
      if (end == kUnset) return false;
      const std::string_view group = slice(text_, marks_[mark_of(part)], end);
      next_ = jump;
      at_ += bytes_compared_ = group.size();
      return rest.starts_with(group);
    }
    if (part.kind != kCharacter) return part.fits(text_, at_, utf8_);
    if (rest.empty()) return false;
    const Character c = first_character(rest, utf8_);
    at_ += c.size;
    return part.takes(c.value);
  }

  bool go_back() {
    while (!trail_.empty()) {
      const Return last = trail_.back();
      trail_.pop_back();
      if (last.is_way) {
        next_ = last.index;
        at_ = last.position;
        return true;
      }
      marks_[last.index] = last.position;
    }
    return false;
  }

  const std::span<const Automaton::State> states_;
  const std::string_view text_;
  const bool utf8_;
  const unsigned groups_;  // A bit for each that a back-reference names.
  const size_t rows_;
  List<size_t> marks_;
  List<size_t> choices_;  // A hash table, in which a new row replaces an old one.
  List<Return> trail_;
  size_t next_ = 0;  // The state.
  size_t at_ = 0;
  size_t bytes_compared_ = 0;
};

}  // namespace

Result<bool> search_by_backtracking(std::span<const Automaton::State> states, std::string_view text,
                                    bool utf8, const Facts& facts, Effort& effort) {
  Backtracker backtracker(states, text, utf8, facts.referenced_groups);
  for (size_t start = 0;; start += first_character(drop(text, start), utf8).size) {
    const Result<bool> found =
        backtracker.matches_from(start, kStepsForState + facts.longest_bracket / 16, effort);
    if (!found || *found || start == text.size()) return found;
  }
}

}  // namespace simi::regex
