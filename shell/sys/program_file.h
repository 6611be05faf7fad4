// A look inside a program's file, to learn what it is.
#pragma once

#include <sys/types.h>

#include "shell/base/buffer.h"
#include "shell/base/result.h"

namespace simi::sys {

// Appends the part of a program that holds its constant texts. The error is ENOEXEC unless the file, which
// has `size` bytes, is a whole ELF program for the processor that this one is built for.
Result<> read_constants(int fd, off_t size, Buffer& out);

}  // namespace simi::sys
