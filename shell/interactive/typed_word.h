// The last word of a line that is still being typed. The parser cannot say what it is: the line is
// incomplete, and its expansions must not run.
#pragma once

#include <cstdint>

#include "shell/interactive/completion.h"

namespace simi::interactive {

enum class WordRole : uint8_t { kCommand, kPathname, kDirectory, kVariable };

struct TypedWord {
  Text text;  // Without quotes, and with ~ and plain variables replaced by their values.
  WordRole role = WordRole::kCommand;
  char quote = '\0';     // The quote that is open; for a variable, its brace.
  bool escaped = false;  // It ends with a backslash that quotes whatever comes next.
};

// Fills in a fresh `word`.
void find_last_word(const char* line, Vocabulary& vocabulary, TypedWord& word);

}  // namespace simi::interactive
