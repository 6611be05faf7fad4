// A process loses its record locks (fcntl) on a file when it closes any descriptor of that file. The shell
// takes none, but it keeps those that its process had before `exec`.
#pragma once

namespace simi::sys {

// False only if it is known that this process holds none, and so may open and close any file unnoticed.
bool may_hold_record_lock();
// In a new child, which inherits none.
void forget_record_locks();

}  // namespace simi::sys
