// `set -x`, and the expansion of prompts.
#pragma once

#include <string>
#include <string_view>

#include "shell/exec/redirection.h"
#include "shell/exec/shell.h"

namespace simi {

// Expands the value of PS1, PS2, PS4 or ENV as if it were in a here-document. Text with an error is reported
// and stands as it is.
std::string expand_prompt(Shell& shell, std::string_view text);

inline bool is_tracing(const Shell& shell) { return shell.options.xtrace && !shell.expands_prompt; }
// The descriptor that traces go to.
int trace_descriptor(Shell& shell);
// Writes a line that begins with PS4 and `#`.
void trace_remark(Shell& shell, Pieces remark);
// Traces a command whose assignments have been made, to what `fd` was before `redirections`.
void trace_command(Shell& shell, const SimpleCommand& command, Arguments fields, int fd,
                   const Redirections& redirections);

}  // namespace simi
