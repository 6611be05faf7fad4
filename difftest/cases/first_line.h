// What the start of a file says about it: the program after #!, or that it is no script at all.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace simi::difftest {

inline constexpr std::size_t kHeadSize = 1 << 16;  // How much of a file these functions need.

struct Interpreter {
  std::string program;
  std::string argument;  // The rest of the line, as one word; empty if there is none.
};

// As Linux reads the #! line.
std::optional<Interpreter> interpreter_of(std::string_view script);

// What a shell that the #! line names gets before the script, such as `-e`; empty if nothing.
std::string shell_argument_of(std::string_view script);

// Whether the #! line names a shell, or a program such as openrc-run that hands the file to one.
bool names_a_shell(std::string_view script);

// Whether the #! line, or failing that a `# shellcheck shell=` line, names a shell with a larger language
// than sh.
bool is_for_a_larger_shell(std::string_view script);

// Such as "a program" or "an image; ...". Empty for what may be a script.
std::string_view binary_kind(std::string_view head);

}  // namespace simi::difftest
