#include "shell/regex/chain.h"

#include <algorithm>

#include "shell/base/text.h"

namespace simi::regex {

void Chain::assign(const Parts& parts) {
  const auto close_innermost = [this] {
    Group* group = &groups_.back();
    while (group->end != 0) --group;
    group->end = links_.size();
  };
  groups_.push_back({});
  for (const Part& part : parts) {
    if (part.kind == Part::Kind::kOpen) {
      groups_.push_back({links_.size()});
    } else if (part.kind == Part::Kind::kClose) {
      close_innermost();
    } else {
      links_.push_back({part});
    }
  }
  close_innermost();
}

inline void Chain::Link::take_all(std::string_view text, size_t at) {
  const size_t limit = std::min<size_t>(text.size() - at, most);
  size_t taken = 0;
  while (taken < limit && takes_ascii(text[at + taken])) ++taken;
  begin = at;
  count = taken;
}

Result<bool> Chain::match_at(std::string_view text, size_t at, Effort& effort) {
  for (Link* link = links_.begin(); link != links_.end(); ++link) {
    link->take_all(text, at);
    SIMI_TRY(effort.spend(link->count + 2));
    if (link->count < link->least || !link->fits_ends(at, text.size())) {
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

Result<bool> Chain::search(std::string_view text, size_t from, Groups* groups, Effort& effort) {
  Link& first = links_.front();
  for (size_t at = from;; ++at) {
    const size_t start = at;
    while (first.least > 0 && at < text.size() && !first.takes_ascii(text[at])) ++at;
    SIMI_TRY(effort.spend((at - start) / 2));
    const Result<bool> matched = match_at(text, at, effort);
    SIMI_TRY(matched);
    if (*matched) break;
    // From anywhere else in the same run of characters, the rest would get no place that it has not tried.
    if (first.most == Part::kUnbounded) {
      first.take_all(text, at);
      at += first.count;
    }
    if (at == text.size() || first.kind == Part::Kind::kStart) return false;
  }
  for (size_t i = 0; groups && i < std::min(groups_.size(), groups->size()); ++i) {
    const Link& last = links_[groups_[i].end - 1];
    (*groups)[i] = slice(text, links_[groups_[i].first].begin, last.begin + last.count);
  }
  return true;
}

}  // namespace simi::regex
