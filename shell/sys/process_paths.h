// Pathnames whose meaning depends on the process that uses them, or that describe a process.
#pragma once

#include "shell/base/c_string.h"

namespace simi::sys {

// Whether the path, with its links followed, passes through /proc/self or a process's number in /proc, as
// /dev/stdout does. When in doubt, it does.
bool may_lead_through_process(CString path);

}  // namespace simi::sys
