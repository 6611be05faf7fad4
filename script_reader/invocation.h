// Finds the program that a simple command really runs, behind `sudo`, `env` and their like, and reads
// options.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "script_reader/text.h"
#include "shell/syntax/tree.h"

namespace simi::reader {

using Words = std::span<const Word>;

// Which of a program's options take a value, so that the value is not taken for an option or a command.
struct OptionSyntax {
  std::string_view letters;
  std::string_view names;               // Separated by spaces.
  std::size_t last_operand = SIZE_MAX;  // The words after this many operands are another command's.
  std::string_view signs = "-";         // What an option begins with.
};

struct Option {
  std::string spelling;              // "-m" or "--max-time"
  std::optional<std::string> value;  // Absent if there is none, or if it holds an expansion.
  std::string value_start;           // The value up to its first expansion.
  const Word* word = nullptr;
  const Word* value_word = nullptr;
};

struct Arguments {
  std::vector<Option> options;
  std::vector<const Word*> operands;

  [[nodiscard]] bool has(std::string_view spelling) const;
};

// Options count wherever they stand before `--` and the last operand.
[[nodiscard]] Arguments read_arguments(Words arguments, const OptionSyntax& syntax);

// The same for a command whose first word names a built-in, as simi's would read them.
[[nodiscard]] Arguments read_builtin_arguments(Words command);

// How a node is written in the text that it was parsed from.
[[nodiscard]] inline std::string_view text_at(std::string_view script, Span span) {
  return script.substr(std::min<std::size_t>(span.begin, script.size()), span.end - span.begin);
}

// The value of a word; empty for one with an expansion.
[[nodiscard]] std::string text_of(const Word& word);

// The text with `mark` in place of each expansion.
[[nodiscard]] std::string skeleton_of(const Word& word, char mark);

// Without its folder; empty if an expansion names it.
[[nodiscard]] std::string program_name(const Word& word);

inline constexpr int kMostWrappers = 16;  // For callers that read the whole command at each.

// The command that this one runs if it is a wrapper such as `exec` or `env`; otherwise nothing.
[[nodiscard]] Words wrapped_command(Words command);

// The words that make up the commands that `eval`, `trap` or `sh -c` is given; otherwise nothing.
[[nodiscard]] Words code_given_to(Words command);

// Whether this is a time of zero, which curl, wget and timeout all take for "no limit".
[[nodiscard]] bool is_zero(const std::optional<std::string>& time);

struct Invocation {
  std::string program;  // Without its folder. Empty if none is run, or if an expansion names it.
  Words words;          // The program's word and its arguments.
  bool under_timeout = false;
};

// A wrapper that is named `wanted` counts as the program.
[[nodiscard]] Invocation find_invocation(const SimpleCommand& command, std::string_view wanted = "");

}  // namespace simi::reader
