#include "shell/sys/input_modes.h"

#include "shell/sys/call.h"
#include "shell/sys/process.h"
#include "shell/sys/signals.h"

namespace simi::sys {
namespace {

constexpr int kEndingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM};

Result<> set_modes(int fd, const termios& modes) {
  return checked(uninterrupted([&] { return ::tcsetattr(fd, TCSANOW, &modes); }));
}

}  // namespace

Result<> InputModes::change(int fd, bool hides, bool is_immediate) {
  if (::tcgetattr(fd, &saved_) < 0) return {};
  fd_ = fd;
  // Process 1 gets no signal that it does not catch.
  for (const int signal : kEndingSignals) {
    if (process_id() == 1 || disposition_of(signal) != Disposition::kDefault) continue;
    SIMI_TRY(set_disposition(signal, Disposition::kCatch));
    borrowed_signals_ |= 1U << signal;
  }
  termios modes = saved_;
  if (hides) modes.c_lflag &= ~(ECHO | ECHOK | ECHONL);
  if (is_immediate) {
    modes.c_lflag &= ~ICANON;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
  }
  return set_modes(fd, modes);
}

// If one of these fails, the terminal has gone.
void InputModes::restore() {
  (void)set_modes(fd_, saved_);
  for (const int signal : kEndingSignals) {
    if (!(borrowed_signals_ >> signal & 1)) continue;
    (void)set_disposition(signal, Disposition::kDefault);
    if (take_signal(signal)) (void)send_signal(process_id(), signal);
  }
}

}  // namespace simi::sys
