// Descriptors that the shell holds for itself. A script may name any number, so these stay out of its way:
// they close on exec, count as closed for `>&n`, and move when a redirection wants their number.
#pragma once

#include <cstdint>

#include "shell/base/result.h"
#include "shell/base/scoped.h"
#include "shell/sys/fd.h"

namespace simi::sys {

class PrivateFd : Pinned {
 public:
  PrivateFd() = default;
  ~PrivateFd() { reset(); }

  // `fd` must be above 2, and close on exec.
  void adopt(Fd fd);
  // Holds a duplicate of `fd`, at 10 or above if the limit allows.
  Result<> copy_from(int fd);
  void reset() { Fd closing(release()); }
  int release();
  // -1 if there is none. The number may change at any redirection.
  [[nodiscard]] int get() const { return fd_; }

  static bool is_private(int fd) { return find(fd) != nullptr; }
  // Frees the number `fd`, if it is private.
  static Result<> vacate(int fd);

  // A subshell closes the descriptors that were taken before it began, lest it keep a pipe open.
  static uint64_t now();
  static void close_older_than(uint64_t time);
  // For one that is taken late: it counts as older than any subshell.
  void backdate() { time_ = 0; }

 private:
  static PrivateFd* find(int fd);

  int fd_ = -1;
  uint64_t time_ = 0;
  PrivateFd* older_ = nullptr;
};

}  // namespace simi::sys
