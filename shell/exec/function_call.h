// Calls a function (XCU 2.9.5).
#pragma once

#include "shell/exec/outcome.h"
#include "shell/exec/shell.h"

namespace simi {

// arguments[0] is the function's name. As in ash, its scope of locals begins at `first_local`, with the
// assignments before the call.
Outcome call_function(Shell& shell, const Function& function, Arguments arguments, size_t first_local,
                      Position position);

}  // namespace simi
