// A terminal's modes for the length of one `read`.
#pragma once

#include <termios.h>

#include "shell/base/result.h"
#include "shell/base/scoped.h"

namespace simi::sys {

// While the modes are changed, the signals that would end the process are caught. Such a signal interrupts
// the read, and ends the process once the modes are back.
class InputModes : Pinned {
 public:
  InputModes() = default;
  ~InputModes() {
    if (fd_ >= 0) restore();
  }

  // Turns off echo, line buffering or both. It does nothing if `fd` is no terminal.
  Result<> change(int fd, bool hides, bool is_immediate);

 private:
  void restore();

  int fd_ = -1;
  unsigned borrowed_signals_ = 0;  // A bit for each.
  termios saved_;
};

}  // namespace simi::sys
