// The utilities whose work the shell can do itself. See docs/utilities.md.
#pragma once

#include "shell/exec/utility_gateway.h"

namespace simi {

// Null in a shell that is built without them.
const UtilityShortcuts* utility_shortcuts();

}  // namespace simi
