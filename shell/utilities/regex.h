// A regular expression that every program reads alike, matched by the C library.
#pragma once

#include <regex.h>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "shell/base/c_string.h"
#include "shell/base/scoped.h"
#include "shell/utilities/regex_syntax.h"

namespace simi::utilities {

// Limits the matching in one run of a utility to about the time that starting the real program takes.
class Effort {
 public:
  Result<> spend(size_t steps);

 private:
  size_t spent_ = 0;
};

class Regex : Pinned {
 public:
  // What the whole expression and each group matched.
  using Groups = std::array<std::string_view, 10>;

  Regex() = default;
  ~Regex();
  Result<> assign(std::string_view source, RegexDialect dialect);

  [[nodiscard]] const RegexFacts& facts() const { return facts_; }
  // Looks for the first match that begins at `from` or later, in text that is ASCII. `groups` may be null.
  Result<bool> search(CString text, size_t from, Groups* groups, Effort& effort);

 private:
  [[nodiscard]] size_t find_literal(std::string_view text, size_t from) const;

  std::string source_;
  RegexDialect dialect_{};
  RegexFacts facts_{};
  bool is_compiled_ = false;  // That waits until a text holds the literal.
  regex_t compiled_;
};

}  // namespace simi::utilities
