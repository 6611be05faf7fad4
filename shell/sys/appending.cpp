#include "shell/sys/appending.h"

#include <fcntl.h>
#include <unistd.h>

#include "shell/sys/call.h"
#include "shell/sys/fd.h"
#include "shell/sys/files.h"
#include "shell/sys/signals.h"

namespace simi::sys {

Result<> append_lines(const char* path, bool is_device, std::string_view& text) {
  constexpr int kPatience = 2000;  // Milliseconds, for a slow serial port.
  const WriteGuard guard;
  constexpr int kFlags = O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY;
  constexpr mode_t kPrivate = 0600;
  Fd file(::open(path, kFlags));
  if (!file && errno == ENOENT && !is_device) {
    file.reset(::open(path, kFlags | O_CREAT, kPrivate));
    // The mask may have taken away the right to open it again.
    if (file) ::fchmod(file.get(), kPrivate);
  }
  SIMI_TRY(checked(file.get()));
  while (!text.empty()) {
    const ssize_t count = ::write(file.get(), text.data(), is_device ? text.find('\n') + 1 : text.size());
    const int failure = count < 0 ? errno : ENOSPC;
    if (count > 0) {
      text.remove_prefix(count);
    } else if (failure != EAGAIN || !takes_output_within(file.get(), kPatience)) {
      guard.discard_signal();
      return Error{failure};
    }
  }
  return {};
}

bool is_ready_soon(int fd, bool for_writing) {
  constexpr int kMoment = 2;  // Milliseconds.
  // A regular file never keeps anyone waiting, which is worth learning where a descriptor is used again.
  static struct {
    int fd;
    unsigned generation;
    bool is_regular;
    uint64_t uses;
  } last;
  if (last.fd != fd || last.generation != descriptor_generation()) last = {fd, descriptor_generation()};
  if (FileStatus status; ++last.uses == 2) {
    last.is_regular = get_status(fd, status) && S_ISREG(status.st_mode) && status.st_blocks > 0;
  }
  if (last.is_regular) return true;
  return for_writing ? takes_output_within(fd, kMoment) : wait_until_readable(fd, kMoment).value_or(false);
}

}  // namespace simi::sys
