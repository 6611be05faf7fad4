// What the start of a file says about it: the program after #!, or that it is no script at all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace simi::reader {

inline constexpr std::size_t kHeadSize = 1 << 16;  // How much of a file these functions need.

struct Interpreter {
  std::string program;
  std::string argument;  // The rest of the line, as one word; empty if there is none.
};

// As Linux reads the #! line.
std::optional<Interpreter> interpreter_of(std::string_view script);

// The program that the #! line means, as it is written there: `sh` for `#!/usr/bin/env -S sh -e`. A
// byte-order mark and any line end are forgiven. Empty without such a line.
std::string_view intended_program(std::string_view script);

// What a shell that the #! line names gets before the script, such as `-e`; empty if nothing.
std::string shell_argument_of(std::string_view script);

enum class Language : std::uint8_t {
  kUnnamed,
  kSh,      // Also for a program such as openrc-run, which hands the file to sh.
  kLarger,  // That of bash, ksh or zsh.
  kOther,   // No shell's.
};

// By the #! line, or failing that a `# shellcheck shell=` line.
Language language_of(std::string_view script);

// Such as "a program" or "an image; ...". Empty for what may be a script.
std::string_view binary_kind(std::string_view head);

}  // namespace simi::reader
