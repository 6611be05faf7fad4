#include "shell/utilities/regex_automaton.h"

#include <algorithm>

#include "shell/base/text.h"

namespace simi::utilities {

using enum RegexPart::Kind;

void RegexAutomaton::assign(RegexParts parts) {
  parts_ = std::move(parts);
  parts_.push_back({kClose});
  add_alternatives(parts_.data());
  add_jump(kNowhere, true);
}

size_t RegexAutomaton::add_jump(size_t target, bool only_jumps) {
  states_.push_back({nullptr, target, only_jumps});
  return states_.size() - 1;
}

void RegexAutomaton::land_here(size_t jump) { states_[jump].jump = states_.size(); }

const RegexPart* RegexAutomaton::add_alternatives(const RegexPart* part) {
  for (size_t exit = kNowhere;; ++part) {
    const size_t choice = add_jump();
    while (part->kind != kOr && part->kind != kClose) part = add_piece(part);
    // Each branch leaves by way of the next one's exit.
    if (exit != kNowhere) land_here(exit);
    if (part->kind == kClose) return part + 1;
    exit = add_jump(kNowhere, true);
    land_here(choice);
  }
}

const RegexPart* RegexAutomaton::add_once(const RegexPart* part) {
  if (part->kind == kOpen) return add_alternatives(part + 1);
  states_.push_back({part, kNowhere});
  return part + 1;
}

const RegexPart* RegexAutomaton::add_piece(const RegexPart* part) {
  const bool loops = part->most == RegexPart::kUnbounded;
  const uint32_t copies = std::max<uint32_t>(loops ? part->least : part->most, 1);
  const RegexPart* next = nullptr;
  for (uint32_t copy = 1; copy <= copies; ++copy) {
    const size_t skip = copy > part->least && part->most > 0 ? add_jump() : kNowhere;
    const size_t start = states_.size();
    next = add_once(part);
    if (loops && copy == copies) add_jump(start);
    if (skip != kNowhere) land_here(skip);
  }
  return next;
}

size_t RegexAutomaton::follow(Way way, size_t at, size_t size) {
  size_t entered = 0;
  for (untried_.push_back(way.state); !untried_.empty();) {
    size_t index = untried_.back();
    untried_.pop_back();
    // A way that came here before began no later, and goes on alike.
    for (; std::exchange(states_[index].last_entered, time_) != time_; ++index) {
      const State& state = states_[index];
      ++entered;
      if (state.jump != kNowhere) untried_.push_back(state.jump);
      const bool waits = state.test && state.test->kind == kCharacter;
      if (waits) waiting_.push_back({index, way.begin});
      if (waits || state.only_jumps || (state.test && !state.test->fits(at, size))) break;
    }
  }
  return entered;
}

Result<bool> RegexAutomaton::search(std::string_view text, size_t from, RegexGroups* groups, Effort& effort) {
  constexpr size_t kStepsForState = 3;
  size_t begin = kNowhere;  // Of the best match so far.
  advancing_.clear();
  for (size_t at = from; at <= text.size() && (begin == kNowhere || !advancing_.empty()); ++at) {
    ++time_;
    waiting_.clear();
    if (begin == kNowhere) advancing_.push_back({0, at});
    for (const Way way : advancing_) {
      if (way.begin > begin) break;
      SIMI_TRY(effort.spend(follow(way, at, text.size()) * kStepsForState));
      if (states_.back().last_entered != time_) continue;
      if (!groups) return true;
      begin = way.begin;
      (*groups)[0] = slice(text, begin, at);
    }
    advancing_.clear();
    for (const Way way : waiting_) {
      if (at < text.size() && states_[way.state].test->takes(text[at]))
        advancing_.push_back({way.state + 1, way.begin});
    }
  }
  return begin != kNowhere;
}

}  // namespace simi::utilities
