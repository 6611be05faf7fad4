// The one sink through which built-ins write. It makes one system call for each built-in, and none while a
// subshell without a process is capturing.
#pragma once

#include <cstddef>
#include <string_view>

#include "shell/base/buffer.h"
#include "shell/base/result.h"

namespace simi {

struct Output {
  static constexpr int kCaptured = -1;

  // What lies before `start` belongs to enclosing captures.
  Buffer text;
  size_t start = 0;
  int fd = 1;
  int write_error = 0;  // Kept until the built-in ends.

  void write(std::string_view piece) { text.append(piece); }
  void write(Pieces pieces);
  [[nodiscard]] std::string_view pending() const { return text.view(start); }
  [[nodiscard]] bool is_captured() const { return fd == kCaptured; }
  void flush();
};

}  // namespace simi
