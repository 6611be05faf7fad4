// What a pattern's prefix, suffix and search operations must give, found by trying `matches` on every slice.
#pragma once

#include <string_view>
#include <vector>

#include "shell/base/text.h"
#include "shell/base/utf8.h"
#include "shell/pattern/pattern.h"

namespace simi::testing {

// The places between characters, with both ends.
inline std::vector<size_t> character_boundaries(std::string_view text, bool utf8) {
  std::vector<size_t> places{0};
  while (places.back() < text.size()) {
    places.push_back(places.back() + first_character(drop(text, places.back()), utf8).size);
  }
  return places;
}

// The operation that disagrees with brute force, or nothing.
inline std::string_view wrong_operation(const Pattern& pattern, std::string_view text) {
  constexpr size_t kNone = Pattern::kNoMatch;
  size_t smallest_prefix = kNone;
  size_t largest_prefix = kNone;
  size_t smallest_suffix = kNone;
  size_t largest_suffix = kNone;
  Pattern::Match first{kNone, kNone};
  const std::vector<size_t> places = character_boundaries(text, pattern.is_utf8());
  for (const size_t begin : places) {
    for (const size_t end : places) {
      if (end < begin || !pattern.matches(slice(text, begin, end))) continue;
      if (begin == 0 && smallest_prefix == kNone) smallest_prefix = end;
      if (begin == 0) largest_prefix = end;
      if (end == text.size() && largest_suffix == kNone) largest_suffix = begin;
      if (end == text.size()) smallest_suffix = begin;
      if (begin <= first.begin) first = {begin, end};
    }
  }
  if (pattern.match_prefix(text, false) != smallest_prefix) return "smallest prefix";
  if (pattern.match_prefix(text, true) != largest_prefix) return "largest prefix";
  if (pattern.match_suffix(text, false) != smallest_suffix) return "smallest suffix";
  if (pattern.match_suffix(text, true) != largest_suffix) return "largest suffix";
  const Pattern::Match found = pattern.search(text);
  return found.begin == first.begin && found.end == first.end ? "" : "search";
}

}  // namespace simi::testing
