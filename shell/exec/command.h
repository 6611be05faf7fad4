// Runs the commands of a syntax tree (XCU 2.9).
#pragma once

#include "shell/exec/outcome.h"
#include "shell/exec/shell.h"
#include "shell/syntax/tree.h"

namespace simi {

// Also sets `$?`, acts on `set -e` and runs the traps that are pending.
Outcome run_command(Shell& shell, const Command& command, Position position);

// To be called for each round of a loop and each call, so that a light subshell cannot run for ever.
Outcome take_step(Shell& shell);

}  // namespace simi
