// The regular expressions that a utility matches in the shell: those that every program reads alike. Each is
// matched as plain text or as a chain where it is one, and otherwise by an automaton.
#pragma once

#include <cstddef>
#include <string_view>

#include "shell/base/scoped.h"
#include "shell/regex/automaton.h"
#include "shell/regex/chain.h"
#include "shell/regex/reader.h"
#include "shell/utilities/effort.h"

namespace simi::utilities {

using regex::bracket_length;
using RegexFacts = regex::Facts;
using RegexGroups = regex::Groups;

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

class Regex : Pinned {
 public:
  // For a new object.
  Result<> assign(std::string_view source, RegexDialect dialect);

  [[nodiscard]] const RegexFacts& facts() const { return facts_; }
  // Text that every match holds as it is, whatever the locale. It may be empty.
  [[nodiscard]] std::string_view clue() const;
  // Looks for the first match that begins at `from` or later, in text that is ASCII. `groups` may be null.
  // Of an ambiguous expression it sets only the first.
  Result<bool> search(std::string_view text, size_t from, RegexGroups* groups, Effort& effort);

 private:
  [[nodiscard]] size_t find_literal(std::string_view text, size_t from) const;

  RegexDialect dialect_{};
  RegexFacts facts_{};
  regex::Chain chain_;
  regex::Automaton automaton_;
};

}  // namespace simi::utilities
