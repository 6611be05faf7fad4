// The built-ins that belong to the prompt: `fc`, `history` and `help`.
#pragma once

#include <string_view>

#include "shell/exec/builtin.h"
#include "shell/interactive/command_log.h"
#include "shell/interactive/completion.h"

namespace simi::interactive {

// What `fc` and `history` work on. Null until the shell prompts.
inline constinit CommandLog* current_log = nullptr;

// Has the user change `commands` in a temporary file, and returns the editor's outcome.
BuiltinResult edit_commands(Shell& shell, std::string_view editor, Buffer& commands);

// These two know all built-ins, those of the layer below too.
const Builtin* find_any_builtin(std::string_view name);
void offer_builtins(Matches& matches);

}  // namespace simi::interactive
