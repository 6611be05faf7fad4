// The command lines of the lab's programs. Each describes its options in a table, from which both the parser
// and --help are made.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace simi::command_line {

// A mistake on the command line, which main() prints with a pointer to --help.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Option {
  std::string name;      // Without the dashes.
  std::string argument;  // Its name in --help; empty if the option takes none.
  std::string help;
  std::function<void(const std::string&)> apply;  // Called for each use, in order. May throw.
};

struct Syntax {
  std::string usage;  // What --help prints above the options.
  std::vector<Option> options;
  // Any unambiguous beginning of a name will do for an option. So that a new option breaks no script, one
  // that fits just one of these older names, or "help", keeps that meaning.
  std::vector<std::string_view> older_names;
  bool ends_at_operand = false;  // The first operand and all after it belong to another command.
};

// Applies the options in `arguments` and returns the operands. -h and --help print the help and exit.
std::vector<std::string> parse(const std::vector<std::string>& arguments, const Syntax& syntax);

// --version, which prints the program's name and version and exits.
Option version_option(const std::string& program);

}  // namespace simi::command_line
