// The one table of built-ins. It is in this layer because they come from several.
#pragma once

#include <span>

#include "shell/exec/builtin.h"

namespace simi {

// Sorted by name.
std::span<const Builtin> all_builtins();

}  // namespace simi
