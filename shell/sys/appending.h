// Writing to a log in a way that leaves no trace in this process: no descriptor, no signal and no long wait.
#pragma once

#include <string_view>

#include "shell/base/result.h"

namespace simi::sys {

// Removes from `text` what it has written. A device is never created, and gets one line with each write, as
// the kernel's log wants it. Another file is made for its owner alone.
Result<> append_lines(const char* path, bool is_device, std::string_view& text);

// Whether a read, or a write, can be done within a moment and would raise no signal.
bool is_ready_soon(int fd, bool for_writing);

}  // namespace simi::sys
