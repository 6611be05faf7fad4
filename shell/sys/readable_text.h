// Descriptors from which a given text can be read, as a here-document needs. None needs a file system.
#pragma once

#include <string_view>

#include "shell/base/result.h"
#include "shell/sys/fd.h"

namespace simi::sys {

// Up to kPipeCapacity it is a pipe. Beyond that it is a file in memory or, where the kernel or a limit
// refuses that, a pipe that a child process fills.
Result<Fd> make_readable(std::string_view text);

}  // namespace simi::sys
