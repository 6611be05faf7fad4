// The terminal on standard input, as line editing needs it. It need not be the controlling terminal.
#pragma once

#include <termios.h>

#include "shell/base/result.h"

namespace simi::sys {

// What `stty` has set: each is a byte, or kNone.
struct SpecialCharacters {
  static constexpr int kNone = 256;
  int erase = kNone;
  int kill = kNone;
  int interrupt = kNone;
  int end_of_file = kNone;
};

class EditingModes {
 public:
  // Has each byte delivered at once, without echo or signals. Returns false, and changes nothing, if
  // standard input is no terminal or its user has turned echo off.
  bool enter();
  // These two only after enter() has succeeded.
  Result<> leave() const;
  [[nodiscard]] SpecialCharacters special_characters() const;

 private:
  termios saved_{};
};

inline constexpr int kEndOfInput = -1;
// One byte, or kEndOfInput. A negative time is no limit. The error is ETIMEDOUT if the time runs out, and
// EINTR if the caller should look at its signals and try again.
Result<int> read_typed_byte(int milliseconds);

struct WindowSize {
  int rows = 0;
  int columns = 0;  // 0 if unknown, as on a serial line.
};

WindowSize window_size();

}  // namespace simi::sys
