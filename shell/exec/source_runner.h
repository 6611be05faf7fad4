// Reads commands and runs each as soon as it is complete.
#pragma once

#include <optional>
#include <string_view>

#include "shell/exec/outcome.h"
#include "shell/exec/script_source.h"
#include "shell/exec/shell.h"
#include "shell/syntax/parser.h"

namespace simi {

// Runs what the parser has just given, or reports its error. Nothing if the line held no command.
// `position` is that of the source as a whole.
std::optional<Outcome> run_parsed(Shell& shell, const Parser& parser, Tree& tree, const Command* command,
                                  Position position);

// The status is that of the last command, or 0 if there is none.
Outcome run_source(Shell& shell, Source& source, uint32_t first_line, Position position);
// As `eval` does: its lines count on from the present one.
Outcome run_string(Shell& shell, std::string_view text, Position position);
// As `.` does.
Outcome run_dot_script(Shell& shell, ScriptSource& source, std::string_view name);

}  // namespace simi
