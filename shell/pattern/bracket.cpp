#include "shell/pattern/bracket.h"

#include <cwctype>

#include "shell/base/text.h"
#include "shell/base/utf8.h"

namespace simi {
namespace {

struct CharacterClass {
  char name[7];
  char ascii_ranges[9];  // Pairs of first and last.
};

constexpr CharacterClass kClasses[] = {
    {"alnum", "09AZaz"},   {"alpha", "AZaz"},   {"blank", "\t\t  "}, {"cntrl", "\1\37\177\177"},
    {"digit", "09"},       {"graph", "!~"},     {"lower", "az"},     {"print", " ~"},
    {"punct", "!/:@[`{~"}, {"space", "\t\r  "}, {"upper", "AZ"},     {"xdigit", "09AFaf"},
};

// The name in `[:name:]`, `[.name.]` or `[=name=]` at `position`, or nothing.
std::string_view bracketed_name(MaskedText pattern, size_t position, char mark) {
  if (!pattern.is_unquoted(position, '[') || !pattern.is_unquoted(position + 1, mark)) return {};
  for (size_t end = position + 3; end + 2 <= position + Bracket::kLongestName; ++end) {
    if (pattern.is_unquoted(end, mark) && pattern.is_unquoted(end + 1, ']')) {
      return slice(pattern.text, position + 2, end);
    }
  }
  return {};
}

char32_t take_character(MaskedText pattern, size_t& position, bool utf8) {
  for (const char mark : {'.', '='}) {
    const std::string_view name = bracketed_name(pattern, position, mark);
    if (!name.empty() && first_character(name, utf8).size == name.size()) {
      position += name.size() + 4;
      return first_character(name, utf8).value;
    }
  }
  if (pattern.is_unquoted(position, '\\') && position + 1 < pattern.text.size()) ++position;
  const Character c = first_character(drop(pattern.text, position), utf8);
  position += c.size;
  return c.value;
}

}  // namespace

const Bracket* Bracket::compile(Arena& arena, MaskedText pattern, size_t& position, bool utf8) {
  Bracket bracket;
  bracket.utf8_ = utf8;
  bracket.negated_ = pattern.is_unquoted(position, '!') || pattern.is_unquoted(position, '^');
  const size_t first = position + bracket.negated_;
  size_t at = first;
  while (at == first || !pattern.is_unquoted(at, ']')) {
    if (at >= pattern.text.size()) return nullptr;
    if (const std::string_view name = bracketed_name(pattern, at, ':'); bracket.add_class(name)) {
      at += name.size() + 4;
      continue;
    }
    const char32_t low = take_character(pattern, at, utf8);
    const bool is_range =
        pattern.is_unquoted(at, '-') && at + 1 < pattern.text.size() && !pattern.is_unquoted(at + 1, ']');
    bracket.add_range(arena, low, is_range ? take_character(pattern, ++at, utf8) : low);
  }
  position = at + 1;
  return arena.make(bracket);
}

void Bracket::add_range(Arena& arena, char32_t first, char32_t last) {
  for (char32_t c = first; c <= last && c < 128; ++c) ascii_[c / 64] |= uint64_t{1} << c % 64;
  if (last >= 128) ranges_ = arena.make(Range{ranges_, first, last});
}

// A name that we do not know is a class with no members.
bool Bracket::add_class(std::string_view name) {
  for (const CharacterClass& known : kClasses) {
    if (name != known.name) continue;
    classes_ |= 1U << (&known - kClasses);
    for (const char* range = known.ascii_ranges; *range; range += 2) {
      for (int c = static_cast<unsigned char>(range[0]); c <= range[1]; ++c) {
        ascii_[c / 64] |= uint64_t{1} << c % 64;
      }
    }
  }
  return is_name(name);
}

bool Bracket::holds_beyond_ascii(char32_t c) const {
  for (const Range* range = ranges_; range; range = range->next) {
    if (c >= range->first && c <= range->last) return true;
  }
  if (!utf8_ || c >= kStrayByte || classes_ == 0) return false;
  set_library_encoding(true);
  for (const CharacterClass& known : kClasses) {
    if ((classes_ >> (&known - kClasses) & 1) && std::iswctype(c, std::wctype(known.name))) return true;
  }
  return false;
}

}  // namespace simi
