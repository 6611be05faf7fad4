// The built-ins that belong to the prompt: `fc`, `history` and `help`.
#pragma once

#include "shell/exec/builtin.h"
#include "shell/interactive/command_log.h"

namespace simi::interactive {

// What `fc` and `history` work on. Null until the shell prompts.
inline constinit CommandLog* current_log = nullptr;

// Has the user change `commands` in a temporary file, and returns the editor's outcome.
BuiltinResult edit_commands(Gateway& gateway, Variables& variables, std::string_view editor,
                            Buffer& commands);

BuiltinFunction fc, history, help;

}  // namespace simi::interactive
