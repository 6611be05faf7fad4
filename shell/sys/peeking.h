// Reading all of an input, and writing, in ways that never wait and that leave the input where it is.
#pragma once

#include <cstddef>
#include <string_view>

#include "shell/base/buffer.h"
#include "shell/base/result.h"
#include "shell/sys/files.h"

namespace simi::sys {

// What reading a regular file does.
enum class Contents : uint8_t {
  kRepeatable,  // Nothing: it can be read again.
  kOnce,        // It is a value in /sys of at most kPipeCapacity bytes, and reading it may have an effect.
  kUnknown,     // It may wait, or take away what it gives.
};
Contents contents_of(int fd, const FileStatus& status);

// These append all that is left to read. More than `most` bytes give EFBIG.
Result<> peek_at_file(int fd, const FileStatus& status, Buffer& out, size_t most);
// The error is EAGAIN while the pipe has a writer.
Result<> peek_at_pipe(int fd, Buffer& out, size_t most);
// Passes over so many bytes that have been peeked at.
Result<> skip_input(int fd, const FileStatus& status, size_t size);

bool is_null_device(const FileStatus& status);
// Whether the disk of a regular file has so many bytes free, or sets no limit.
bool has_room_for(int fd, size_t size);
// As write_some, but a pipe without a reader gives EPIPE and no signal.
Result<> write_some_without_signal(int fd, std::string_view& text);

}  // namespace simi::sys
