#include "shell/sys/private_fd.h"

#include <cerrno>

namespace simi::sys {
namespace {

constexpr int kLowest = 10;

PrivateFd* newest = nullptr;
uint64_t ticks = 1;

// Under a tight limit on descriptors, any free number above 2 will do.
Result<Fd> private_copy(int fd) {
  Result<Fd> copy = duplicate_above(fd, kLowest, true);
  return copy || copy.error().code() != EMFILE ? std::move(copy) : duplicate_above(fd, 3, true);
}

}  // namespace

void PrivateFd::adopt(Fd fd) {
  reset();
  fd_ = fd.release();
  time_ = ticks++;
  older_ = std::exchange(newest, this);
}

Result<> PrivateFd::copy_from(int fd) {
  Result<Fd> copy = private_copy(fd);
  SIMI_TRY(copy);
  adopt(std::move(*copy));
  return {};
}

int PrivateFd::release() {
  if (fd_ < 0) return -1;
  PrivateFd** link = &newest;
  while (*link != this) link = &(*link)->older_;
  *link = older_;
  return std::exchange(fd_, -1);
}

PrivateFd* PrivateFd::find(int fd) {
  PrivateFd* held = fd <= 2 ? nullptr : newest;
  while (held && held->fd_ != fd) held = held->older_;
  return held;
}

Result<> PrivateFd::vacate(int fd) {
  if (PrivateFd* held = find(fd)) {
    Result<Fd> copy = private_copy(fd);
    SIMI_TRY(copy);
    close(std::exchange(held->fd_, copy->release()));
  }
  return {};
}

uint64_t PrivateFd::now() { return ticks; }

void PrivateFd::close_older_than(uint64_t time) {
  for (PrivateFd** link = &newest; PrivateFd* const held = *link;) {
    if (held->time_ >= time) {
      link = &held->older_;
    } else {
      *link = held->older_;
      close(std::exchange(held->fd_, -1));
    }
  }
}

}  // namespace simi::sys
