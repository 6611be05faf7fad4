// Completion of pathnames and of the names of commands, variables and users. Nothing in the line is run.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "shell/base/arena.h"
#include "shell/base/list.h"

namespace simi::interactive {

// The names that start with a prefix.
struct Matches {
  // Keeps `name` if it matches.
  void offer(std::string_view name);
  // The whole characters that all names start with, given that they are sorted and there is one.
  [[nodiscard]] std::string_view common_prefix() const;

  std::string_view prefix;
  List<CString> names;
  Arena storage;
};

// What the editor needs to know of the shell.
class Vocabulary {
 public:
  // Built-ins, functions and aliases.
  virtual void offer_commands(Matches& matches) = 0;
  virtual void offer_variables(Matches& matches) = 0;
  // These give empty text for a name without a value.
  virtual std::string_view variable(std::string_view name) = 0;
  virtual std::string_view alias(std::string_view name) = 0;

 protected:
  ~Vocabulary() = default;
};

struct Completion {
  std::string addition;  // What all matches have in common beyond the word, quoted to suit it.
  bool is_in_quotes;
};

// These two work on the word that `line` ends with. They leave sorted names in `matches`, those of
// directories with a slash.
Completion complete(std::string_view line, Vocabulary& vocabulary, Matches& matches);
// Takes the word as a pattern, with a `*` at its end if it has no wildcard. Returns where it starts.
size_t expand_last_word(std::string_view line, Vocabulary& vocabulary, Matches& matches);

// Appends `text` such that the shell reads it back as it is, inside `quote` or outside any.
void append_quoted(std::string& line, std::string_view text, char quote = '\0');

// Lays out names down the columns of a window `width` wide.
std::string in_columns(std::span<const CString> names, int width);

}  // namespace simi::interactive
