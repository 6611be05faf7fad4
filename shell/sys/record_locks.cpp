#include "shell/sys/record_locks.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/select.h>

#include <optional>

#include "shell/sys/fd.h"

namespace simi::sys {
namespace {

constexpr int kBatch = 64;  // The kernel's table of descriptors grows by multiples of this.

constinit std::optional<bool> known_answer;

// Asked on behalf of the open file, the kernel tells of this process's locks as of any other's.
bool may_be_locked(int fd) {
  struct flock whole_file {};
  whole_file.l_type = F_WRLCK;
  return ::fcntl(fd, F_OFD_GETLK, &whole_file) < 0 || whole_file.l_type != F_UNLCK;
}

// select(2) refuses a closed descriptor, unless it lies beyond the kernel's table.
bool is_beyond_table(int fd) {
  fd_set only;
  FD_ZERO(&only);
  FD_SET(fd, &only);
  const timespec no_time{};
  return !is_open(fd) && ::pselect(fd + 1, &only, nullptr, nullptr, &no_time, nullptr) == 0;
}

// A lock lasts only while the descriptor that it was taken through stays open.
bool finds_no_lock() {
  for (int first = 0; first + kBatch < FD_SETSIZE; first += kBatch) {
    pollfd batch[kBatch];
    for (int i = 0; i < kBatch; ++i) batch[i] = {first + i};
    if (::poll(batch, kBatch, 0) < 0) return false;
    for (const pollfd& each : batch) {
      if (!(each.revents & POLLNVAL) && may_be_locked(each.fd)) return false;
    }
    if (is_beyond_table(first + kBatch)) return true;
  }
  return false;
}

}  // namespace

bool may_hold_record_lock() {
  if (!known_answer) known_answer = !finds_no_lock();
  return *known_answer;
}

void forget_record_locks() { known_answer = false; }

}  // namespace simi::sys
