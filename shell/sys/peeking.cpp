#include "shell/sys/peeking.h"

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>

#include "shell/sys/call.h"
#include "shell/sys/fd.h"
#include "shell/sys/signals.h"

namespace simi::sys {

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

// Asking first whether there is room would not do, since another writer may then take it.
Result<> write_at_once(int fd, std::string_view& text) {
  constexpr long kNoWait = 8;  // RWF_NOWAIT, which musl does not name.
  const WriteGuard guard;
  if (!guard.result()) return guard.result();
  const iovec whole{const_cast<char*>(text.data()), text.size()};
  const Result<> written = checked(::syscall(SYS_pwritev2, long{fd}, &whole, 1L, -1L, -1L, kNoWait));
  if (written) text = {};
  if (!written) guard.discard_signal();
  return written;
}

}  // namespace simi::sys
