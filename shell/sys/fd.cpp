#include "shell/sys/fd.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>

#include "shell/sys/call.h"
#include "shell/sys/files.h"
#include "shell/sys/record_reader.h"

namespace simi::sys {
namespace {

unsigned generation = 0;
bool standard_descriptors_were_seen = false;  // Open, and none has been closed since.

Result<Fd> owned(long fd) {
  SIMI_TRY(checked(fd));
  return Fd(static_cast<int>(fd));
}

Result<bool> wait_for(int fd, short event, int milliseconds) {
  pollfd request{fd, event};
  const int ready = ::poll(&request, 1, milliseconds);
  SIMI_TRY(checked(ready));
  return ready > 0;
}

}  // namespace

void close(int fd) {
  forget_read_ahead(fd);
  ++generation;
  if (fd <= 2) standard_descriptors_were_seen = false;
  ::close(fd);
}

unsigned descriptor_generation() { return generation; }

Result<Fd> open(const char* path, int flags, bool interruptible) {
  // Directly, because for O_CLOEXEC musl's open makes a second call, for kernels of long ago.
  const auto call = [&] { return ::syscall(SYS_openat, AT_FDCWD, path, flags | O_LARGEFILE, 0666); };
  return owned(interruptible ? call() : uninterrupted(call));
}

Result<Fd> open_at_once(const char* path, int flags, const FileStatus& seen) {
  Result<Fd> file = open(path, flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  SIMI_TRY(file);
  FileStatus opened;
  SIMI_TRY(get_status(file->get(), opened));
  if (!is_same_file(seen, opened)) return Error{ESTALE};
  return file;
}

Result<Pipe> make_pipe(bool closes_on_exec) {
  int ends[2];
  if (::pipe2(ends, closes_on_exec ? O_CLOEXEC : 0) < 0) return error("cannot make a pipe", Error{errno});
  Pipe pipe{Fd(ends[0]), Fd(ends[1])};
  for (Fd* end : {&pipe.reader, &pipe.writer}) {
    if (end->get() > 2) continue;
    Result<Fd> moved = duplicate_above(end->get(), 3, closes_on_exec);
    if (!moved) return error("cannot make a pipe", moved.error());
    *end = std::move(*moved);
  }
  return pipe;
}

Result<> duplicate_onto(int from, int to) {
  forget_read_ahead(to);
  ++generation;
  return checked(uninterrupted([&] { return ::dup2(from, to); }));
}

Result<> move_onto(Fd from, int to) {
  if (from.get() != to) return duplicate_onto(from.get(), to);
  from.release();
  return {};
}

Result<Fd> duplicate_above(int fd, int lowest, bool closes_on_exec) {
  // Directly, as for open.
#ifdef SYS_fcntl64
  constexpr long kFcntl = SYS_fcntl64;
#else
  constexpr long kFcntl = SYS_fcntl;
#endif
  const long copy = ::syscall(kFcntl, fd, closes_on_exec ? F_DUPFD_CLOEXEC : F_DUPFD, lowest);
  if (copy < 0 && errno == EINVAL) return Error{EMFILE};  // The limit on descriptors is below `lowest`.
  return owned(copy);
}

bool is_open(int fd) { return ::fcntl(fd, F_GETFD) >= 0 || errno != EBADF; }

bool is_terminal(int fd) { return ::isatty(fd) != 0; }

bool is_null_device(const FileStatus& status) {
  return S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 3);
}

bool is_null_open_for(int fd, int access) {
  FileStatus status;
  if (!get_status(fd, status) || !is_null_device(status)) return false;
  const int allowed = ::fcntl(fd, F_GETFL) & (O_ACCMODE | O_PATH);
  return allowed == access || allowed == O_RDWR;
}

bool has_standard_descriptors() {
  if (standard_descriptors_were_seen) return true;
  pollfd all[] = {{0}, {1}, {2}};
  return standard_descriptors_were_seen =
             ::poll(all, 3, 0) >= 0 && !((all[0].revents | all[1].revents | all[2].revents) & POLLNVAL);
}

Result<size_t> pipe_capacity(int fd) {
  const int size = ::fcntl(fd, F_GETPIPE_SZ);
  SIMI_TRY(checked(size));
  return static_cast<size_t>(size);
}

bool takes_output_within(int fd, int milliseconds) {
  pollfd request{fd, POLLOUT};
  return ::poll(&request, 1, milliseconds) > 0 && request.revents == POLLOUT;
}

bool is_always_ready(int fd) {
  pollfd request{fd, POLLOUT};
  return uninterrupted([&] { return ::poll(&request, 1, 0); }) > 0 && (request.revents & POLLOUT);
}

Result<> make_blocking(int fd) {
  const int flags = ::fcntl(fd, F_GETFL);
  return checked(flags >= 0 && (flags & O_NONBLOCK) ? ::fcntl(fd, F_SETFL, flags & ~O_NONBLOCK) : flags);
}

Result<bool> wait_until_readable(int fd, int milliseconds) { return wait_for(fd, POLLIN, milliseconds); }

Result<bool> wait_until_writable(int fd, int milliseconds) { return wait_for(fd, POLLOUT, milliseconds); }

Result<> write_some(int fd, std::string_view& text) {
  const ssize_t written = ::write(fd, text.data(), text.size());
  if (written == 0) return Error{ENOSPC};
  if (written > 0) {
    text.remove_prefix(written);
    return {};
  }
  const Error failure = errno == EAGAIN ? wait_until_writable(fd, -1).error() : Error{errno};
  return failure.code() == EINTR ? Result<>() : failure;
}

Result<> write_all(int fd, std::string_view text) {
  while (!text.empty()) SIMI_TRY(write_some(fd, text));
  return {};
}

Result<size_t> read_some(int fd, Buffer& out, size_t size) {
  ssize_t count;
  while ((count = ::read(fd, out.reserve(size), size)) < 0) {
    const Error failure = errno == EAGAIN ? wait_until_readable(fd, -1).error() : Error{errno};
    if (failure.code() != 0 && failure.code() != EINTR) return failure;
  }
  out.set_size(out.size() + count);
  return static_cast<size_t>(count);
}

Result<> read_to_end(int fd, Buffer& out) {
  for (size_t size = 1024;;) {
    const Result<size_t> count = read_some(fd, out, size);
    SIMI_TRY(count);
    if (*count == 0) return {};
    if (*count == size) size = std::min<size_t>(size * 4, 65536);
  }
}

}  // namespace simi::sys
