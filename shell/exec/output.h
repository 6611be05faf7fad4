// The standard output of one run of a built-in. Short output takes one write, and long output is streamed.
#pragma once

#include <cstddef>
#include <string_view>

#include "shell/base/buffer.h"
#include "shell/base/result.h"
#include "shell/sys/private_fd.h"

namespace simi {

class Gateway;

// Traps may run during any call that writes, so text must not be the view of a variable's value.
class Output : Pinned {
 public:
  static constexpr size_t kLargestWrite = 65536;

  explicit Output(Gateway& gateway) : gateway_(gateway) {}

  void write(std::string_view piece);
  void write(Pieces pieces);
  void put(char c) { text_.push_back(c); }
  void repeat(char c, size_t count) {
    if (count > 0) fill(c, count);
  }
  // For adding a few bytes.
  Buffer& buffer() { return text_; }

  // In place of descriptor 1.
  void send_to(const sys::PrivateFd& file) { file_ = &file; }
  void flush() {
    if (!text_.empty()) send({});
  }
  // The first write that failed. Whatever came after it was dropped.
  [[nodiscard]] Result<> result() const { return result_; }

 private:
  void fill(char c, size_t count);
  void send(std::string_view tail);

  Gateway& gateway_;
  const sys::PrivateFd* file_ = nullptr;
  Buffer text_;
  Result<> result_;
};

}  // namespace simi
