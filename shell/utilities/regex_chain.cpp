#include "shell/utilities/regex_chain.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/pattern/bracket.h"

namespace simi::utilities {
namespace {

using Members = std::bitset<128>;

// `list` is what follows the `[` and any `^`.
Members members_of(std::string_view list) {
  // These are special to a pattern of the shell, and not to a regular expression.
  std::vector<Mask> mask;
  for (const char c : list) mask.push_back(contains("\\!^", c) ? kQuoted : kUnquoted);
  Arena arena;
  size_t position = 0;
  const Bracket* const bracket = Bracket::compile(arena, {list, mask.data()}, position, false);
  Members members;
  for (char32_t c = 0; bracket && c < members.size(); ++c) members[c] = bracket->matches(c);
  return members;
}

}  // namespace

void RegexChain::add(std::string_view atom, bool ignores_case) {
  const bool is_negated = atom == "." || atom.starts_with("[^");
  Members members;
  if (atom.starts_with('[')) {
    members = members_of(drop(atom, 1 + is_negated));
  } else if (!is_negated) {
    members[atom.back()] = true;
  }
  for (size_t upper = 'A'; ignores_case && upper <= 'Z'; ++upper) {
    const size_t lower = upper | 0x20;
    members[upper] = members[lower] = members[upper] || members[lower];
  }
  links_.push_back({is_negated ? ~members : members, 1, 1});
}

void RegexChain::add(Anchor anchor) { links_.push_back({.anchor = anchor}); }

void RegexChain::repeat_last(uint32_t least, uint32_t most) {
  links_.back().least = least;
  links_.back().most = most;
}

void RegexChain::open_group(size_t number) {
  if (number < groups_.size()) groups_[number].first = static_cast<uint16_t>(links_.size());
}

void RegexChain::close_group(size_t number) {
  if (number < groups_.size()) groups_[number].end = static_cast<uint16_t>(links_.size());
}

inline void RegexChain::Link::take_all(std::string_view text, size_t at) {
  const size_t limit = std::min<size_t>(text.size() - at, most);
  size_t taken = 0;
  while (taken < limit && members[static_cast<unsigned char>(text[at + taken])]) ++taken;
  begin = static_cast<uint32_t>(at);
  count = static_cast<uint32_t>(taken);
}

Result<bool> RegexChain::match_at(std::string_view text, size_t at, Effort& effort) {
  for (auto link = links_.begin(); link != links_.end(); ++link) {
    link->take_all(text, at);
    SIMI_TRY(effort.spend(link->count + 2));
    const bool is_in_place =
        link->anchor == Anchor::kNone || at == (link->anchor == Anchor::kStart ? 0 : text.size());
    if (!is_in_place || link->count < link->least) {
      do {
        if (link == links_.begin()) return false;
        --link;
      } while (link->count == link->least);
      --link->count;
    }
    at = link->begin + link->count;
  }
  return true;
}

Result<bool> RegexChain::search(std::string_view text, size_t from, RegexGroups* groups, Effort& effort) {
  Link& first = links_.front();
  for (size_t at = from;; ++at) {
    const size_t start = at;
    while (first.least > 0 && at < text.size() && !first.members[static_cast<unsigned char>(text[at])]) ++at;
    SIMI_TRY(effort.spend((at - start) / 2));
    const Result<bool> matched = match_at(text, at, effort);
    SIMI_TRY(matched);
    if (*matched) break;
    // From anywhere else in the same run of characters, the rest would get no place that it has not tried.
    if (first.most == kUnbounded) {
      first.take_all(text, at);
      at += first.count;
    }
    if (at == text.size() || first.anchor == Anchor::kStart) return false;
  }
  close_group(0);
  for (size_t i = 0; groups && i < groups_.size(); ++i) {
    if (groups_[i].end == 0) continue;
    const Link& last = links_[groups_[i].end - 1];
    (*groups)[i] = slice(text, links_[groups_[i].first].begin, last.begin + last.count);
  }
  return true;
}

}  // namespace simi::utilities
