// Command-line options as a table, from which both the parser and --help are made.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "difftest/compare/lab.h"

namespace simi::difftest {

// A mistake on the command line: main() prints it with a pointer to --help, and exits with 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Option {
  std::string name;      // Without the dashes.
  std::string argument;  // Its name in --help; empty if the option takes none.
  std::string help;
  std::function<void(const std::string&)> apply;  // May throw.
};

// Applies the options in `arguments` and returns the operands. --help prints `usage` and the table, and
// exits.
std::vector<std::string> parse_options(const std::vector<std::string>& arguments, const std::string& usage,
                                       const std::vector<Option>& options);

// Sets the defaults in `lab` (busybox ash; simi and bash; all cores) and appends the options that change it:
// --control, --candidate, --timeout, --confirm, --jobs, --normalize, --expose and --no-sandbox.
// The first --candidate replaces whatever candidates `lab` holds by then.
void add_lab_options(std::vector<Option>& options, LabOptions& lab);

// The options that make the same lab with this one candidate, for a command that reproduces a finding.
std::vector<std::string> lab_arguments(const LabOptions& lab, const ShellSpec& candidate);

}  // namespace simi::difftest
