// The loop of an interactive shell, which no error ends.
#pragma once

#include "shell/exec/outcome.h"
#include "shell/exec/shell.h"
#include "shell/syntax/source.h"

namespace simi {

// Reads `script` if there is one, and otherwise prompts for commands on standard input.
Outcome run_interactively(Shell& shell, Source* script);

}  // namespace simi
