// The terminal on standard input, as line editing needs it. It need not be the controlling terminal.
#pragma once

#include <termios.h>

namespace simi::sys {

class EditingModes {
 public:
  // Has each byte delivered at once, without echo or signals. Returns false, and changes nothing, if
  // standard input is no terminal or its user has turned echo off.
  bool enter();
  // Only after enter() has succeeded.
  void leave() const;

 private:
  termios saved_{};
};

struct WindowSize {
  int rows = 0;
  int columns = 0;  // 0 if unknown, as on a serial line.
};

WindowSize window_size();

}  // namespace simi::sys
