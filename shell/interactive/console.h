// What the line editor needs from a terminal. It never asks the terminal a question: the answer would come
// as input, at any time, and a command might read it.
#pragma once

#include <string_view>

#include "shell/sys/terminal.h"

namespace simi::interactive {

using sys::WindowSize;

class Console {
 public:
  static constexpr int kForever = -1;
  static constexpr int kNoInput = -1;      // The time ran out, or the input has ended.
  static constexpr int kInterrupted = -2;  // By a signal that drops the line.

  // One byte, and never more: what follows a line belongs to the command on it.
  virtual int read_byte(int timeout_ms) = 0;
  virtual void write(std::string_view text) = 0;
  virtual WindowSize size() = 0;

 protected:
  ~Console() = default;
};

}  // namespace simi::interactive
