#include "shell/regex/parts.h"

#include "shell/base/text.h"
#include "shell/base/utf8.h"

namespace simi::regex {

Part Part::character(char32_t c) {
  Part part{.kind = Kind::kCharacter, .least = 1, .most = 1, .wide_member = c};
  if (c < part.members.size()) part.members[c] = true;
  return part;
}

Part Part::one_of(std::string_view list, Encoding encoding, Arena& arena) {
  // These are special to a pattern of the shell, and not to a regular expression.
  Mask* const mask = arena.allocate_array<Mask>(list.size());
  for (size_t i = 0; i < list.size(); ++i) mask[i] = contains("\\!^", list[i]) ? kQuoted : kUnquoted;
  size_t position = 0;
  const Bracket* const bracket = Bracket::compile(arena, {list, mask}, position, encoding == Encoding::kUtf8);
  Part part{.kind = Kind::kCharacter, .least = 1, .most = 1};
  for (char32_t c = 0; bracket && c < part.members.size(); ++c) part.members[c] = bracket->matches(c);
  if (encoding != Encoding::kAscii) part.wide_members = bracket;
  return part;
}

void Part::ignore_case() {
  for (size_t upper = 'A'; upper <= 'Z'; ++upper) {
    const size_t lower = upper | 0x20;
    members[upper] = members[lower] = members[upper] || members[lower];
  }
}

void Part::negate() {
  members.flip();
  is_negated = true;
}

bool Part::takes_wide(char32_t c) const {
  return is_negated != (wide_members ? wide_members->matches(c) : c == wide_member);
}

bool Part::fits(std::string_view text, size_t at, bool utf8) const {
  if (kind < Kind::kWordStart) return fits_ends(at, text.size());
  const bool after_word = at > 0 && takes(last_character(slice(text, 0, at), utf8).value);
  const bool before_word = at < text.size() && takes(first_character(drop(text, at), utf8).value);
  if (after_word == before_word) return kind == Kind::kNoWordEdge;
  return kind == Kind::kWordEdge || kind == (before_word ? Kind::kWordStart : Kind::kWordEnd);
}

}  // namespace simi::regex
