// Reads a regular expression (XBD 9), and decides whether it means the same to every program.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "shell/base/result.h"
#include "shell/utilities/regex_parts.h"

namespace simi::utilities {

struct RegexDialect {
  bool is_extended;
  bool is_fixed;  // No character is special.
  bool ignores_case;
  bool has_plain_locale;

  // For the key of a cache.
  [[nodiscard]] char code() const {
    return static_cast<char>('a' + is_extended + 2 * is_fixed + 4 * ignores_case + 8 * has_plain_locale);
  }
};

struct RegexFacts {
  std::string literal;  // Every match holds this text.
  bool is_literal;      // Apart from anchors, it is that text and no more.
  bool anchors_start;
  bool anchors_end;
  size_t groups;
  // It has alternatives or repeated groups, where libraries differ in which text a group matches.
  bool is_ambiguous;
};

// A fixed string has no parts.
Result<RegexFacts> study_regex(std::string_view source, RegexDialect dialect, RegexParts& parts);

// The length of the bracket expression that `text` starts with, or 0 if it is not closed.
size_t bracket_length(std::string_view text);

}  // namespace simi::utilities
