// What a subshell writes, for the shell or the next stage to read: first `text`, and then the pipe, if any.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "shell/base/buffer.h"
#include "shell/sys/private_fd.h"

namespace simi {

class Channel {
 public:
  Buffer text;
  size_t taken = 0;  // Of `text`, by its reader.
  sys::PrivateFd pipe;

  [[nodiscard]] std::string_view unread() const { return text.view(taken); }
  void clear();

  // Whether a pipe would take so many more bytes without keeping their writer waiting.
  bool has_room_for(size_t size, bool is_one_write);
  // Moves the unread text, for which there was room, into a pipe of its own.
  Result<sys::Pipe> pour();

 private:
  // Only a pipe that exists has a known capacity, so for long text it is made ahead.
  struct Reserve {
    sys::PrivateFd reader;
    sys::PrivateFd writer;
    size_t capacity = 0;
  };

  // Returns its capacity, or 0 if there is none to be had.
  size_t reserve_pipe();

  std::unique_ptr<Reserve> reserve_;
};

}  // namespace simi
