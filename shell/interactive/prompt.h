// PS1 and PS2: expansions first, then ash's backslash escapes, so that what an escape shows stays text.
#pragma once

#include <string>

#include "shell/exec/shell.h"

namespace simi::interactive {

std::string make_prompt(Shell& shell, bool continues_command, long history_number);

}  // namespace simi::interactive
