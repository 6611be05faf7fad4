// The utilities whose work the shell can do itself. See docs/utilities.md.
#pragma once

#include "shell/exec/stand_in.h"

namespace simi {

// Null in a shell that is built without them.
const UtilityShortcuts* utility_shortcuts();

}  // namespace simi
