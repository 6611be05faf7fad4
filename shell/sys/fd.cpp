#include "shell/sys/fd.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "shell/sys/record_reader.h"

namespace simi::sys {
namespace {

Result<Fd> owned(int fd) {
  if (fd < 0) return Error{errno};
  return Fd(fd);
}

}  // namespace

void close(int fd) {
  forget_read_ahead(fd);
  ::close(fd);
}

Result<Fd> open(const char* path, int flags, bool interruptible) {
  int fd;
  while ((fd = ::open(path, flags, 0666)) < 0 && errno == EINTR && !interruptible) {
  }
  return owned(fd);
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

Result<Fd> make_readable(std::string_view text) {
  if (text.size() <= kPipeCapacity) {
    Result<Pipe> pipe = make_pipe(false);
    SIMI_TRY(pipe);
    SIMI_TRY(write_all(pipe->writer.get(), text));
    return std::move(pipe->reader);
  }
  Result<Fd> file = owned(::memfd_create("here-document", 0));
  SIMI_TRY(file);
  SIMI_TRY(write_all(file->get(), text));
  ::lseek(file->get(), 0, SEEK_SET);
  return file;
}

Result<> duplicate_onto(int from, int to) {
  forget_read_ahead(to);
  if (::dup2(from, to) < 0) return Error{errno};
  return {};
}

Result<> move_onto(Fd from, int to) {
  if (from.get() != to) return duplicate_onto(from.get(), to);
  from.release();
  return {};
}

Result<Fd> duplicate_above(int fd, int lowest, bool closes_on_exec) {
  // Directly, because musl's fcntl makes a second call, for kernels of long ago.
  const int copy =
      static_cast<int>(::syscall(SYS_fcntl, fd, closes_on_exec ? F_DUPFD_CLOEXEC : F_DUPFD, lowest));
  if (copy < 0 && errno == EINVAL) return Error{EMFILE};  // The limit on descriptors is below `lowest`.
  return owned(copy);
}

bool is_open(int fd) { return ::fcntl(fd, F_GETFD) >= 0; }

bool is_terminal(int fd) { return ::isatty(fd) != 0; }

bool is_broken_pipe(int fd) {
  pollfd request{fd, POLLOUT};
  return ::poll(&request, 1, 0) > 0 && (request.revents & POLLERR);
}

Result<> write_all(int fd, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(fd, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      wait_until_writable(fd);
    } else if (errno != EINTR) {
      return Error{errno};
    }
  }
  return {};
}

Result<size_t> read_some(int fd, Buffer& out, size_t size) {
  ssize_t count;
  while ((count = ::read(fd, out.reserve(size), size)) < 0) {
    if (errno != EINTR) return Error{errno};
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
