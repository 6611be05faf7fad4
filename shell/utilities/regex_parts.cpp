#include "shell/utilities/regex_parts.h"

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

RegexPart RegexPart::character(std::string_view atom, bool ignores_case) {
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
  return {Kind::kCharacter, 1, 1, is_negated ? ~members : members};
}

}  // namespace simi::utilities
