// The last word of a line that is still being typed. The parser cannot say what it is: the line is
// incomplete, and its expansions must not run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shell/interactive/completion.h"

namespace simi::interactive {

enum class WordRole : uint8_t { kCommand, kPathname, kDirectory, kVariable, kUser };

struct TypedWord {
  size_t start = 0;     // In the line.
  std::string text;     // Without quotes, and with tildes and plain variables replaced by their values.
  std::string pattern;  // The same, with a backslash before each quoted character that a pattern would heed.
  bool has_wildcard = false;
  WordRole role = WordRole::kCommand;
  char quote = '\0';     // The quote that is open; for a variable, its brace.
  bool escaped = false;  // It ends with a backslash that quotes whatever comes next.
};

TypedWord find_last_word(std::string_view line, Vocabulary& vocabulary);

}  // namespace simi::interactive
