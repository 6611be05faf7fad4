// Reads from a descriptor that others share, without taking a byte past the record and without a system call
// for each byte. It looks ahead, with pread(2) in a file and tee(2) in a pipe, only to learn how long the
// record is, and then reads exactly that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "shell/base/buffer.h"
#include "shell/base/result.h"

namespace simi::sys {

// Appends bytes up to and including `delimiter`, but at most `limit`. Returns false if the input ended first.
// A caught signal gives EINTR, and reaching a `deadline` of steady_time() other than 0 gives ETIMEDOUT; what
// was read by then is in `out`.
Result<bool> read_record(int fd, char delimiter, Buffer& out, size_t limit = SIZE_MAX, int64_t deadline = 0);

// Spares the look into the pipe that make_readable has just filled with `text`.
void expect_in_pipe(int fd, std::string_view text);
// All that is left in `fd`, if it is such a pipe and no other process has had it since.
std::optional<std::string_view> text_of_own_pipe(int fd);

// To be called when what was read ahead may have changed: of one descriptor, or of any.
void forget_read_ahead(int fd);
void forget_read_ahead();
void set_read_ahead(bool enabled);

}  // namespace simi::sys
