#include "shell/sys/peeking.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "shell/sys/call.h"
#include "shell/sys/fd.h"
#include "shell/sys/record_reader.h"

namespace simi::sys {

Contents contents_of(int fd, const FileStatus& status) {
  if (status.st_blocks > 0) return Contents::kRepeatable;
  const Result<FileSystem> kind = file_system_of(fd);
  if (!kind || *kind == FileSystem::kOtherMadeUp) return Contents::kUnknown;
  // An attribute in text gives the size of a page as its own.
  if (*kind == FileSystem::kSys)
    return status.st_size == static_cast<off_t>(::getauxval(AT_PAGESZ)) ? Contents::kOnce
                                                                        : Contents::kUnknown;
  return *kind == FileSystem::kProc && !is_always_ready(fd) ? Contents::kUnknown : Contents::kRepeatable;
}

Result<> peek_at_file(int fd, const FileStatus& status, Buffer& out, size_t most) {
  off_t offset = ::lseek(fd, 0, SEEK_CUR);
  SIMI_TRY(checked(offset));
  if (status.st_size - offset > static_cast<off_t>(most)) return Error{EFBIG};
  // The size of a made-up file says nothing.
  const size_t block = std::max<off_t>(status.st_size - offset + 1, status.st_blocks > 0 ? 1 : kPipeCapacity);
  for (const size_t start = out.size(); out.size() - start <= most;) {
    const ssize_t count = ::pread(fd, out.reserve(block), block, offset);
    SIMI_TRY(checked(count));
    out.set_size(out.size() + count);
    offset += count;
    const bool is_at_end =
        status.st_blocks > 0 && offset == status.st_size && static_cast<size_t>(count) < block;
    if (count == 0 || is_at_end) return {};
  }
  return Error{EFBIG};
}

Result<> peek_at_pipe(int fd, Buffer& out, size_t most) {
  pollfd request{fd, POLLIN};
  SIMI_TRY(checked(::poll(&request, 1, 0)));
  if (!(request.revents & POLLHUP)) return Error{EAGAIN};
  if (!(request.revents & POLLIN)) return {};
  int size = 0;
  SIMI_TRY(checked(::ioctl(fd, FIONREAD, &size)));
  if (static_cast<size_t>(size) > most) return Error{EFBIG};
  const Result<Pipe> copy = make_pipe(true);
  SIMI_TRY(copy);
  if (::tee(fd, (*copy).writer.get(), size, SPLICE_F_NONBLOCK) != size) return Error{EFBIG};
  const Result<size_t> count = read_some((*copy).reader.get(), out, size);
  return count && *count == static_cast<size_t>(size) ? Result<>() : Error{EIO};
}

Result<> skip_input(int fd, const FileStatus& status, size_t size) {
  forget_read_ahead();
  if (S_ISREG(status.st_mode)) return checked(::lseek(fd, static_cast<off_t>(size), SEEK_CUR) < 0 ? -1 : 0);
  Buffer dropped;
  return size == 0 ? Result<>() : read_some(fd, dropped, size).error();
}

bool is_null_device(const FileStatus& status) {
  return S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 3);
}

bool has_room_for(int fd, size_t size) {
  struct statfs disk;
  return ::fstatfs(fd, &disk) == 0 && (disk.f_blocks == 0 || uint64_t{disk.f_bavail} * disk.f_bsize >= size);
}

Result<> write_some_without_signal(int fd, std::string_view& text) {
  sigset_t broken_pipe;
  sigset_t saved;
  ::sigemptyset(&broken_pipe);
  ::sigaddset(&broken_pipe, SIGPIPE);
  SIMI_TRY(checked(::sigprocmask(SIG_BLOCK, &broken_pipe, &saved)));
  const Result<> written = write_some(fd, text);
  const timespec no_time{};
  if (written.error().code() == EPIPE) ::sigtimedwait(&broken_pipe, nullptr, &no_time);
  SIMI_TRY(checked(::sigprocmask(SIG_SETMASK, &saved, nullptr)));
  return written;
}

}  // namespace simi::sys
