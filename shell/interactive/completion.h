// Tab completion of command names, pathnames and variable names.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "shell/base/arena.h"
#include "shell/interactive/editable_text.h"

namespace simi::interactive {

// The names that start with a prefix.
struct Matches {
  // Keeps `name` if it matches.
  void offer(std::string_view name);

  std::string_view prefix;
  std::vector<std::string_view> names;  // Each is followed by a NUL.
  Arena storage;
};

// What completion needs to know of the shell.
class Vocabulary {
 public:
  // Built-ins, functions and aliases.
  virtual void offer_commands(Matches& matches) = 0;
  virtual void offer_variables(Matches& matches) = 0;
  // The value of a variable, or "".
  virtual const char* variable(std::string_view name) = 0;

 protected:
  ~Vocabulary() = default;
};

// Completes the word that `text`, a line up to its cursor, ends with; nothing in the line is run.
// Appends what all matches have in common beyond the word, quoted to suit it, and leaves their names in
// `matches`, sorted, those of directories with a slash.
// Returns whether the word has a quote open.
bool complete(Text& text, Vocabulary& vocabulary, Matches& matches);

// Lays out NUL-terminated names down the columns of a window `width` wide.
void append_columns(Text& text, std::span<const std::string_view> names, int width);

}  // namespace simi::interactive
