// Reading all of a file, and writing, in ways that never wait and that leave the input where it is.
#pragma once

#include <cstddef>
#include <string_view>

#include "shell/base/buffer.h"
#include "shell/base/result.h"
#include "shell/sys/files.h"

namespace simi::sys {

// Appends all that is left to read. More than `most` bytes give EFBIG.
Result<> peek_at_file(int fd, const FileStatus& status, Buffer& out, size_t most);

// Writes all of `text`, at most kPipeCapacity bytes, to a pipe, or else nothing. It raises no signal.
Result<> write_at_once(int fd, std::string_view& text);

}  // namespace simi::sys
