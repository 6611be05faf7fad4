#include "shell/sys/terminal.h"

#include <sys/ioctl.h>

namespace simi::sys {

bool EditingModes::enter() {
  // With both off, some program has died in raw mode, and editing is the way to type `stty sane`.
  if (::tcgetattr(0, &saved_) < 0 || (saved_.c_lflag & (ECHO | ICANON)) == ICANON) return false;
  // ICRNL stays as it is: what is pasted after the line must reach its command with newlines in it.
  termios modes = saved_;
  modes.c_lflag &= ~(ICANON | ECHO | ECHONL | ISIG | IEXTEN);
  modes.c_oflag |= OPOST | ONLCR;
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  return ::tcsetattr(0, TCSANOW, &modes) == 0;
}

void EditingModes::leave() const { ::tcsetattr(0, TCSANOW, &saved_); }

WindowSize window_size() {
  constexpr int kUsualRows = 24;  // For after `stty cols` alone.
  winsize size{};
  ::ioctl(0, TIOCGWINSZ, &size);
  return {size.ws_row != 0 ? size.ws_row : kUsualRows, size.ws_col};
}

}  // namespace simi::sys
