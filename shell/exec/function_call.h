// Calls a function (XCU 2.9.5).
#pragma once

#include "shell/exec/outcome.h"
#include "shell/exec/shell.h"

namespace simi {

// arguments[0] is the function's name.
Outcome call_function(Shell& shell, const CommandEntry& entry, Arguments arguments, Position position);

}  // namespace simi
