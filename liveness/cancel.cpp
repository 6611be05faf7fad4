#include "liveness/cancel.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>

namespace simi::liveness {
namespace {

// This is the first descriptor that a program of the lab opens. Closed standard streams are filled first, so
// that neither it nor a later pipe is taken for one.
int open_event_fd() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
  return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

// Never read, so it stays readable for every waiter.
const int event_fd = open_event_fd();
std::atomic<bool> is_cancelled = false;
std::atomic<int> cancelling_signal = 0;

void on_signal(int number) {
  const int saved_errno = errno;
  cancelling_signal = number;
  cancel();
  errno = saved_errno;
}

}  // namespace

void cancel_on_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGQUIT}) std::signal(number, on_signal);
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

void cancel() {
  is_cancelled = true;
  eventfd_write(event_fd, 1);
}

bool cancelled() { return is_cancelled; }

int cancellation_fd() { return event_fd; }

void die_if_signalled() {
  const int number = cancelling_signal;
  if (number == 0) return;
  std::fflush(nullptr);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace simi::liveness
