// File descriptors. Calls here retry when a signal interrupts them, unless they say otherwise.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <string_view>
#include <utility>

#include "shell/base/buffer.h"
#include "shell/base/result.h"

namespace simi::sys {

void close(int fd);

// Changes whenever a number may have come to mean another file.
unsigned descriptor_generation();

// Owns a descriptor, or none.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(other.release()) {}
  Fd& operator=(Fd&& other) noexcept {
    reset(other.release());
    return *this;
  }
  ~Fd() { reset(); }

  explicit operator bool() const { return fd_ >= 0; }
  [[nodiscard]] int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  void reset(int fd = -1) {
    if (fd_ >= 0) close(fd_);
    fd_ = fd;
  }

 private:
  int fd_ = -1;
};

struct Pipe {
  Fd reader;
  Fd writer;
};

// What any pipe takes without blocking.
inline constexpr size_t kPipeCapacity = 4096;

// With `interruptible`, a caught signal ends the wait for a FIFO's other end.
Result<Fd> open(const char* path, int flags, bool interruptible = false);
// Opens the file that `seen` describes, for this process alone. It fails rather than wait for the holder of a
// lease, and if the path has come to lead elsewhere. O_NONBLOCK stays set.
Result<Fd> open_at_once(const char* path, int flags, const struct stat& seen);
// Neither end is 0, 1 or 2, even if those are closed.
Result<Pipe> make_pipe(bool closes_on_exec);

Result<> duplicate_onto(int from, int to);
// Gives `from` the number `to`.
Result<> move_onto(Fd from, int to);
Result<Fd> duplicate_above(int fd, int lowest, bool closes_on_exec);
bool is_open(int fd);
bool is_terminal(int fd);
bool is_null_device(const struct stat& status);
// Whether it is /dev/null, and allows `access`, which is O_RDONLY or O_WRONLY.
bool is_null_open_for(int fd, int access);
// Whether 0, 1 and 2 are all open, so that a new descriptor cannot take one of these numbers.
bool has_standard_descriptors();
// How many bytes this pipe holds.
Result<size_t> pipe_capacity(int fd);
// Whether, by the end of that time, a write of up to kPipeCapacity bytes would neither wait nor raise
// SIGPIPE.
bool takes_output_within(int fd, int milliseconds);
// Whether a file of the kernel is no stream, such as /proc/kmsg: one of those is never ready for writing.
bool is_always_ready(int fd);
// Clears O_NONBLOCK.
Result<> make_blocking(int fd);

// These return false if the time runs out; a caught signal gives EINTR. A negative time is no limit.
Result<bool> wait_until_readable(int fd, int milliseconds);
Result<bool> wait_until_writable(int fd, int milliseconds);

// Removes from `text`, which is not empty, what one write takes. After a caught signal that may be nothing.
Result<> write_some(int fd, std::string_view& text);
Result<> write_all(int fd, std::string_view text);
// Appends at most `size` bytes, and returns how many: 0 at the end.
Result<size_t> read_some(int fd, Buffer& out, size_t size);
Result<> read_to_end(int fd, Buffer& out);

}  // namespace simi::sys
