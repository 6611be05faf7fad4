// Small helpers for working on a script's text by the places that its syntax tree gives.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string_view>
#include <vector>

#include "shell/syntax/tree.h"

namespace simi::difftest {

inline bool is_name_byte(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

inline std::string_view text_of(std::string_view script, Span span) {
  return script.substr(std::min<std::size_t>(span.begin, script.size()),
                       std::max(span.end, span.begin) - span.begin);
}

// The longest runs of letters, digits and underscores within `where`.
inline std::vector<Span> names_in(std::string_view script, Span where) {
  std::vector<Span> names;
  for (uint32_t at = where.begin; at < where.end && at < script.size(); ++at) {
    if (!is_name_byte(script[at])) continue;
    if (names.empty() || names.back().end != at) names.push_back({at, at});
    ++names.back().end;
  }
  return names;
}

inline Span whole(std::string_view script) { return {0, static_cast<uint32_t>(script.size())}; }

}  // namespace simi::difftest
