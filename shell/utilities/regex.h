// A regular expression that every program reads alike. It is matched as plain text or as a chain where it is
// one, and otherwise by an automaton.
#pragma once

#include <cstddef>
#include <string_view>

#include "shell/base/scoped.h"
#include "shell/utilities/regex_automaton.h"
#include "shell/utilities/regex_chain.h"
#include "shell/utilities/regex_syntax.h"

namespace simi::utilities {

class Regex : Pinned {
 public:
  // For a new object.
  Result<> assign(std::string_view source, RegexDialect dialect);

  [[nodiscard]] const RegexFacts& facts() const { return facts_; }
  // Text that every match holds as it is, whatever the locale. It may be empty.
  [[nodiscard]] std::string_view clue() const;
  // Looks for the first match that begins at `from` or later, in text that is ASCII. `groups` may be null.
  Result<bool> search(std::string_view text, size_t from, RegexGroups* groups, Effort& effort);

 private:
  [[nodiscard]] size_t find_literal(std::string_view text, size_t from) const;

  RegexDialect dialect_{};
  RegexFacts facts_{};
  RegexChain chain_;
  RegexAutomaton automaton_;
};

}  // namespace simi::utilities
