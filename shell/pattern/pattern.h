// Pattern matching (XCU 2.14). A pattern is runs of single-character elements with stars between them.
// Each run is placed once, as early or as late as it fits, so no match takes longer than pattern times text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "shell/base/arena.h"
#include "shell/pattern/bracket.h"
#include "shell/pattern/mask.h"

namespace simi {

class Pattern {
 public:
  static constexpr size_t kNoMatch = SIZE_MAX;

  // An unquoted backslash, which only an expansion can leave, escapes the next character.
  static const Pattern* compile(Arena& arena, MaskedText pattern, bool utf8);

  [[nodiscard]] bool matches(std::string_view text) const;
  // Where the smallest or largest matching prefix ends.
  [[nodiscard]] size_t match_prefix(std::string_view text, bool largest) const;
  // Where the smallest or largest matching suffix begins.
  [[nodiscard]] size_t match_suffix(std::string_view text, bool largest) const;

  struct Match {
    size_t begin;
    size_t end;
  };
  // The largest of the matches that begin first.
  [[nodiscard]] Match search(std::string_view text) const;

  [[nodiscard]] bool is_utf8() const { return utf8_; }
  [[nodiscard]] bool is_empty() const { return runs_.size() == 1 && runs_[0].empty(); }
  [[nodiscard]] bool has_wildcard() const { return has_wildcard_; }
  [[nodiscard]] bool starts_with_period() const { return !runs_[0].empty() && runs_[0][0] == '.'; }

 private:
  // A character, kAnyCharacter, or kFirstBracket plus an index into brackets_.
  using Element = uint32_t;
  using Run = std::span<const Element>;
  static constexpr Element kAnyCharacter = 0x200000;
  static constexpr Element kFirstBracket = kAnyCharacter + 1;

  [[nodiscard]] bool accepts(Element element, char32_t c) const;
  // These take and give positions in `text`.
  [[nodiscard]] size_t match_from(Run run, std::string_view text, size_t begin) const;
  [[nodiscard]] size_t match_up_to(Run run, std::string_view text, size_t end) const;
  [[nodiscard]] Match find_first(Run run, std::string_view text, size_t from) const;
  [[nodiscard]] Match find_last(Run run, std::string_view text, size_t end) const;
  [[nodiscard]] size_t pass_middle_runs(std::string_view text, size_t from) const;

  std::span<const Run> runs_;  // One more than there are stars.
  const Bracket** brackets_ = nullptr;
  bool utf8_ = false;
  bool has_wildcard_ = false;
};

}  // namespace simi
