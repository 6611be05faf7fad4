// Finds the program that a simple command really runs, behind `sudo`, `env` and their like, and reads
// options.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/tree.h"

namespace simi::liveness {

// Which of a program's options take a value, so that the value is not taken for an option or a command.
struct OptionSyntax {
  std::string_view letters;
  std::string_view names;               // Separated by spaces.
  std::size_t last_operand = SIZE_MAX;  // The words after this many operands are another command's.
};

struct Option {
  std::string spelling;              // "-m" or "--max-time"
  std::optional<std::string> value;  // Absent if there is none, or if it holds an expansion.
  std::string value_start;           // The value up to its first expansion.
};

// Whether a list separated by spaces holds `word`.
[[nodiscard]] bool is_listed(std::string_view list, std::string_view word);

// The options among `arguments`, wherever they stand before `--` and the last operand.
[[nodiscard]] std::vector<Option> read_options(std::span<const Word> arguments, const OptionSyntax& syntax);

// Whether this is a time of zero, which curl, wget and timeout all take for "no limit".
[[nodiscard]] bool is_zero(const std::optional<std::string>& time);

struct Invocation {
  std::string program;          // Without its folder. Empty if none is run, or if an expansion names it.
  std::span<const Word> words;  // The program's word and its arguments.
  bool under_timeout = false;
};

// A wrapper that is named `wanted` counts as the program.
[[nodiscard]] Invocation find_invocation(const SimpleCommand& command, std::string_view wanted = "");

}  // namespace simi::liveness
