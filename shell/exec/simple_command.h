// Simple commands (XCU 2.9.1).
#pragma once

#include "shell/exec/outcome.h"
#include "shell/exec/shell.h"
#include "shell/syntax/tree.h"

namespace simi {

Outcome run_simple_command(Shell& shell, const SimpleCommand& command, Position position);

}  // namespace simi
