// Reads a regular expression (XBD 9). An extended one may also hold what glibc and musl add: back-references,
// empty alternatives, `{,n}`, `\w \s \d` and their capitals, `\b \B \< \>`, `\a \e \f \n \r \t` and `\xHH`.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "shell/base/result.h"
#include "shell/regex/parts.h"

namespace simi::regex {

inline constexpr size_t kLongestSource = 100000;
inline constexpr char kTooLarge[] = "the regular expression is too large";

struct Syntax {
  bool is_extended;
  bool ignores_case;  // Of ASCII letters.
  Encoding encoding;
};

struct Facts {
  // Every program reads it alike in the C locale: it has no extension, nothing that POSIX leaves open or that
  // a common program gets wrong, and a modest size. Only then do the next four say anything.
  bool is_portable;
  bool is_literal;  // Apart from anchors, it is `literal` and no more.
  bool anchors_start;
  bool anchors_end;
  std::string literal;  // Every match holds this text.
  size_t groups;
  // It has alternatives or repeated groups, where libraries differ in which text a group matches.
  bool is_ambiguous;
  unsigned referenced_groups;  // A bit for each number that a back-reference names.
  bool has_class;
  bool has_range_beyond_digits;
  size_t longest_bracket;
};

// Unless the encoding is ASCII, the parts point into `arena`.
Result<> read(std::string_view source, Syntax syntax, Arena& arena, Parts& parts, Facts& facts);

// The length of the bracket expression that `text` starts with, or 0 if it is not closed.
size_t bracket_length(std::string_view text);

}  // namespace simi::regex
