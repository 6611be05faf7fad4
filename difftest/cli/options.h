// The command line of a subcommand, and the options that set up the lab.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "command_line/command_line.h"
#include "difftest/compare/lab.h"

namespace simi::difftest {

using command_line::Option;
using command_line::UsageError;

// Applies the options in `arguments` and returns the operands. --help prints `usage` and the table, and
// exits.
std::vector<std::string> parse_options(const std::vector<std::string>& arguments, const std::string& usage,
                                       const std::vector<Option>& options);

// Makes each option tell `watcher` when it is used.
using OptionWatcher = std::function<void(const std::string& name, const std::string& value)>;
void watch_options(std::vector<Option>& options, const OptionWatcher& watcher);

// Makes each option put its name in `given` when it is used.
void note_given(std::vector<Option>& options, std::set<std::string>& given);

// Appends --confirm, --jobs and --normalize, and makes all cores the default.
void add_comparing_options(std::vector<Option>& options, LabOptions& lab);

// Sets the defaults in `lab` (busybox ash; simi and bash; all cores) and appends the options that change it:
// --control, --candidate, --vote, --timeout, --expose, --no-sandbox and those above.
// The first --candidate replaces whatever candidates `lab` holds by then.
void add_lab_options(std::vector<Option>& options, LabOptions& lab);

// Completes `lab` for --vote, once the options are read: a control that was named becomes one more voter.
void seat_voters(LabOptions& lab);

// The options that make the same lab with this one candidate, or with all if they vote, for a command that
// reproduces a finding.
std::vector<std::string> lab_arguments(const LabOptions& lab, const ShellSpec& candidate);

}  // namespace simi::difftest
