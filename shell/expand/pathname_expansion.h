// Pathname expansion (XCU 2.6.6 and 2.14.3).
#pragma once

#include "shell/base/arena.h"
#include "shell/expand/effects.h"
#include "shell/expand/fields.h"
#include "shell/pattern/mask.h"

namespace simi {

// Adds the pathnames that match, in byte order. Returns false if there is none, or `field` is no pattern.
Result<bool> expand_pathnames(MaskedText field, bool utf8, Directories& directories, Arena& arena,
                              Fields& out);

}  // namespace simi
