// What the line editor needs from a terminal.
#pragma once

#include <string_view>

#include "shell/sys/terminal.h"

namespace simi::interactive {

using sys::WindowSize;

class Console {
 public:
  static constexpr int kForever = -1;
  static constexpr int kNoInput = -1;

  // One byte, and never more: what follows a line belongs to the command on it.
  // kNoInput if the time ran out or the terminal has gone.
  virtual int read_byte(int timeout_ms) = 0;
  virtual void write(std::string_view text) = 0;
  virtual WindowSize size() = 0;

 protected:
  ~Console() = default;
};

}  // namespace simi::interactive
