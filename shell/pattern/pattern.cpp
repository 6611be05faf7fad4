#include "shell/pattern/pattern.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/base/utf8.h"

namespace simi {

const Pattern* Pattern::compile(Arena& arena, MaskedText pattern, bool utf8) {
  const std::string_view text = pattern.text;
  size_t stars = 0;
  size_t brackets = 0;
  for (const char c : text) {
    stars += c == '*';
    brackets += c == ']';
  }
  Pattern& result = *arena.make(Pattern{});
  result.utf8_ = utf8;
  result.brackets_ = arena.allocate_array<const Bracket*>(brackets);
  Run* const runs = arena.allocate_array<Run>(stars + 1);
  Element* start = arena.allocate_array<Element>(text.size());
  Element* next = start;
  size_t run_count = 0;
  Element next_bracket = 0;
  size_t reach = text.size();
  for (size_t at = 0; at < text.size();) {
    const char special = pattern.at(at) == kQuoted ? '\0' : text[at];
    if (size_t end = at + 1; special == '[' && next_bracket < brackets) {
      const MaskedText within_reach = pattern.slice(0, std::min(at + reach, text.size()));
      if (const Bracket* bracket = Bracket::compile(arena, within_reach, end, utf8)) {
        result.brackets_[next_bracket] = bracket;
        result.has_wildcard_ = true;
        *next++ = kFirstBracket + next_bracket++;
        at = end;
        continue;
      }
      // Any `]` still to come ends a name, as in `[[:alpha:]`. Searching the whole rest again for each `[`
      // would take quadratic time.
      reach = Bracket::kLongestName;
    }
    if (special == '\\' && at + 1 < text.size()) ++at;
    const Character c = first_character(drop(text, at), utf8);
    at += c.size;
    result.has_wildcard_ |= special == '*' || special == '?';
    if (special != '*') {
      *next++ = special == '?' ? kAnyCharacter : c.value;
    } else if (next != start || run_count == 0) {
      runs[run_count++] = Run(std::exchange(start, next), next);
    }
  }
  runs[run_count++] = Run(start, next);
  result.runs_ = {runs, run_count};
  return &result;
}

bool Pattern::accepts(Element element, char32_t c) const {
  if (element < kAnyCharacter) return element == c;
  return element == kAnyCharacter || brackets_[element - kFirstBracket]->matches(c);
}

size_t Pattern::match_from(Run run, std::string_view text, size_t begin) const {
  for (const Element element : run) {
    if (begin == text.size()) return kNoMatch;
    const Character c = first_character(drop(text, begin), utf8_);
    if (!accepts(element, c.value)) return kNoMatch;
    begin += c.size;
  }
  return begin;
}

size_t Pattern::match_up_to(Run run, std::string_view text, size_t end) const {
  for (size_t i = run.size(); i-- > 0;) {
    if (end == 0) return kNoMatch;
    const Character c = last_character(slice(text, 0, end), utf8_);
    if (!accepts(run[i], c.value)) return kNoMatch;
    end -= c.size;
  }
  return end;
}

Pattern::Match Pattern::find_first(Run run, std::string_view text, size_t from) const {
  if (run.empty()) return {from, from};
  for (; from < text.size(); from += first_character(drop(text, from), utf8_).size) {
    if (run[0] < 0x80 && (from = text.find(static_cast<char>(run[0]), from)) == std::string_view::npos) break;
    if (const size_t end = match_from(run, text, from); end != kNoMatch) return {from, end};
  }
  return {kNoMatch, kNoMatch};
}

Pattern::Match Pattern::find_last(Run run, std::string_view text, size_t end) const {
  if (run.empty()) return {end, end};
  for (; end > 0; end -= last_character(slice(text, 0, end), utf8_).size) {
    if (run.back() < 0x80 && (end = text.rfind(static_cast<char>(run.back()), end - 1) + 1) == 0) break;
    if (const size_t begin = match_up_to(run, text, end); begin != kNoMatch) return {begin, end};
  }
  return {kNoMatch, kNoMatch};
}

size_t Pattern::pass_middle_runs(std::string_view text, size_t from) const {
  for (size_t i = 1; i + 1 < runs_.size() && from != kNoMatch; ++i) {
    from = find_first(runs_[i], text, from).end;
  }
  return from;
}

bool Pattern::matches(std::string_view text) const {
  const size_t from = match_from(runs_.front(), text, 0);
  if (runs_.size() == 1 || from == kNoMatch) return from == text.size();
  const size_t to = match_up_to(runs_.back(), text, text.size());
  return to != kNoMatch && from <= to && pass_middle_runs(slice(text, 0, to), from) != kNoMatch;
}

size_t Pattern::match_prefix(std::string_view text, bool largest) const {
  const size_t from = pass_middle_runs(text, match_from(runs_.front(), text, 0));
  if (runs_.size() == 1 || from == kNoMatch) return from;
  if (!largest) return find_first(runs_.back(), text, from).end;
  const size_t end = find_last(runs_.back(), drop(text, from), text.size() - from).end;
  return end == kNoMatch ? kNoMatch : from + end;
}

size_t Pattern::match_suffix(std::string_view text, bool largest) const {
  size_t to = match_up_to(runs_.back(), text, text.size());
  if (runs_.size() == 1) return to;
  for (size_t i = runs_.size() - 2; i > 0 && to != kNoMatch; --i) to = find_last(runs_[i], text, to).begin;
  if (to == kNoMatch) return kNoMatch;
  return (largest ? find_first(runs_.front(), slice(text, 0, to), 0) : find_last(runs_.front(), text, to))
      .begin;
}

// If the rest does not fit after the first place of the first run, it fits after no later one.
Pattern::Match Pattern::search(std::string_view text) const {
  const Match first = find_first(runs_.front(), text, 0);
  if (runs_.size() == 1 || first.begin == kNoMatch) return first;
  const size_t size = match_prefix(drop(text, first.begin), true);
  return size == kNoMatch ? Match{kNoMatch, kNoMatch} : Match{first.begin, first.begin + size};
}

}  // namespace simi
