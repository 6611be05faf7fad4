// PS1 and PS2: expansions first, then ash's backslash escapes, so that what an escape shows stays text.
#pragma once

#include "shell/exec/shell.h"
#include "shell/interactive/editable_text.h"

namespace simi::interactive {

void append_prompt(Text& prompt, Shell& shell, bool continues_command, long history_number);

}  // namespace simi::interactive
