#include "shell/sys/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>

#include "shell/sys/fd.h"

namespace simi::sys {
namespace {

Result<> set_modes(const termios& modes) {
  while (::tcsetattr(0, TCSANOW, &modes) < 0) {
    if (errno != EINTR) return Error{errno};
  }
  return {};
}

}  // namespace

bool EditingModes::enter() {
  // With both off, some program has died in raw mode, and editing is the way to type `stty sane`.
  termios modes;
  if (::tcgetattr(0, &modes) < 0 || (modes.c_lflag & (ECHO | ICANON)) == ICANON) return false;
  saved_ = modes;
  // ICRNL stays as it is: what is pasted after the line must reach its command with newlines in it.
  modes.c_lflag &= ~(ICANON | ECHO | ECHONL | ISIG | IEXTEN);
  modes.c_oflag |= OPOST | ONLCR;
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  return static_cast<bool>(set_modes(modes));
}

Result<> EditingModes::leave() const { return set_modes(saved_); }

SpecialCharacters EditingModes::special_characters() const {
  const auto character = [&](int index) {
    return saved_.c_cc[index] == _POSIX_VDISABLE ? SpecialCharacters::kNone : int{saved_.c_cc[index]};
  };
  return {character(VERASE), character(VKILL), character(VINTR), character(VEOF)};
}

Result<int> read_typed_byte(int milliseconds) {
  const Result<bool> is_ready = wait_until_readable(0, milliseconds);
  SIMI_TRY(is_ready);
  if (!*is_ready) return Error{ETIMEDOUT};
  unsigned char byte;
  const ssize_t count = ::read(0, &byte, 1);
  // EAGAIN: another reader of the terminal was quicker.
  if (count < 0) return Error{errno == EAGAIN ? EINTR : errno};
  return count == 0 ? kEndOfInput : int{byte};
}

WindowSize window_size() {
  constexpr int kUsualRows = 24;  // For after `stty cols` alone.
  winsize size{};
  if (::ioctl(0, TIOCGWINSZ, &size) < 0) return {};
  return {size.ws_row != 0 ? size.ws_row : kUsualRows, size.ws_col};
}

}  // namespace simi::sys
