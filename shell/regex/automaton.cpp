#include "shell/regex/automaton.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/base/utf8.h"
#include "shell/sys/stack.h"

namespace simi::regex {
namespace {

using enum Part::Kind;

constexpr size_t kNoMatch = SIZE_MAX;

}  // namespace

Result<> Automaton::assign(Parts parts, const Facts& facts, Encoding encoding) {
  utf8_ = encoding == Encoding::kUtf8;
  referenced_groups_ = facts.referenced_groups;
  steps_for_wide_character_ = facts.longest_bracket / 4;
  parts_ = std::move(parts);
  parts_.push_back({kClose});
  parts_.push_back({kCharacter});  // Any, for a back-reference.
  parts_.back().negate();
  const Part* part = parts_.data();
  if (!add_alternatives(part)) return error(kTooLarge);
  add_state(nullptr, kNowhere, true);
  return {};
}

uint32_t Automaton::add_state(const Part* test, uint32_t jump, bool only_jumps) {
  states_.push_back({test, jump, only_jumps});
  return states_.size() - 1;
}

void Automaton::land_here(uint32_t last_jump) {
  while (last_jump != kNowhere) last_jump = std::exchange(states_[last_jump].jump, states_.size());
}

bool Automaton::add_alternatives(const Part*& part) {
  if (stack_is_low()) return false;
  for (uint32_t exit = kNowhere;;) {
    const uint32_t choice = add_state(nullptr);
    while (part->kind != kOr && part->kind != kClose) {
      if (!add_piece(part)) return false;
    }
    if ((part++)->kind == kClose) {
      land_here(exit);
      return true;
    }
    exit = add_state(nullptr, exit, true);
    land_here(choice);
  }
}

bool Automaton::add_once(const Part*& part) {
  const Part* const first = part++;
  if (first->kind == kOpen) {
    const bool is_marked = (referenced_groups_ >> first->group & 1) != 0;
    if (is_marked) add_state(first);
    if (!add_alternatives(part)) return false;
    if (is_marked) add_state(part - 1);
    return true;
  }
  const uint32_t state = add_state(first);
  if (first->kind == kBackReference) {
    add_state(&parts_.back());
    add_state(nullptr, state, true);
    land_here(state);
  }
  return true;
}

bool Automaton::add_piece(const Part*& part) {
  const Part* const first = part;
  const bool loops = first->most == Part::kUnbounded;
  const uint32_t copies = std::max<uint32_t>(loops ? first->least : first->most, 1);
  uint32_t skip = kNowhere;
  for (uint32_t copy = 1; copy <= copies; ++copy) {
    if (copy > first->least && first->most > 0) skip = add_state(nullptr, skip);
    const auto start = static_cast<uint32_t>(states_.size());
    part = first;
    if (!add_once(part)) return false;
    if (loops && copy == copies) add_state(nullptr, start);
    if (states_.size() > kMostStates) return false;
  }
  land_here(skip);
  return true;
}

size_t Automaton::follow(Way way, std::string_view text, size_t at) {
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
      if (waits || state.only_jumps || (state.test && !state.test->fits(text, at, utf8_))) break;
    }
  }
  return entered;
}

Result<bool> Automaton::search(std::string_view text, size_t from, std::string_view* match, Effort& effort) {
  constexpr size_t kStepsForState = 3;
  size_t begin = kNoMatch;  // Of the best match so far.
  advancing_.clear();
  for (size_t at = from; begin == kNoMatch || !advancing_.empty();) {
    ++time_;
    waiting_.clear();
    if (begin == kNoMatch) advancing_.push_back({0, at});
    for (const Way way : advancing_) {
      if (way.begin > begin) break;
      SIMI_TRY(effort.spend(follow(way, text, at) * kStepsForState));
      if (states_.back().last_entered != time_) continue;
      if (!match) return true;
      begin = way.begin;
      *match = slice(text, begin, at);
    }
    if (at == text.size()) break;
    const Character c = first_character(drop(text, at), utf8_);
    at += c.size;
    advancing_.clear();
    for (const Way way : waiting_) {
      if (c.value >= 128) SIMI_TRY(effort.spend(steps_for_wide_character_));
      if (states_[way.state].test->takes(c.value)) advancing_.push_back({way.state + 1, way.begin});
    }
  }
  return begin != kNoMatch;
}

}  // namespace simi::regex
