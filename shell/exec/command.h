// Runs the commands of a syntax tree (XCU 2.9).
#pragma once

#include "shell/exec/outcome.h"
#include "shell/exec/shell.h"
#include "shell/syntax/tree.h"

namespace simi {

// Also sets `$?`, acts on `set -e` and runs the traps that are pending.
Outcome run_command(Shell& shell, const Command& command, Position position);

// For a compound command whose redirections the caller has applied.
Outcome run_already_redirected(Shell& shell, const Command& command, Position position);

}  // namespace simi
