// `set -x`, and the expansion of prompts.
#pragma once

#include <string>
#include <string_view>

#include "shell/exec/redirection.h"
#include "shell/exec/shell.h"

namespace simi {

// Expands the value of PS1, PS2, PS4 or ENV as if it were in a here-document. Text with an error is reported
// and stands as it is, so the only error returned is Error::kHandedOver.
Result<std::string> expand_prompt(Shell& shell, std::string_view text);

// Traces a command whose assignments have been made, to where standard error was before `redirections`.
Result<> trace_command(Shell& shell, const SimpleCommand& command, Arguments fields,
                       const Redirections& redirections);

}  // namespace simi
