// Text that can be changed anywhere and always ends with a NUL. Every change is one call to one function,
// for which callers need far less code than for std::string.
#pragma once

#include <cstddef>
#include <string_view>

#include "shell/base/buffer.h"

namespace simi::interactive {

class Text {
 public:
  Text();
  ~Text();

  [[nodiscard]] const char* c_str() const { return bytes_.data(); }
  [[nodiscard]] size_t size() const { return bytes_.size(); }
  [[nodiscard]] bool empty() const { return bytes_.empty(); }
  [[nodiscard]] std::string_view view() const { return bytes_.view(); }
  char operator[](size_t offset) const { return c_str()[offset]; }

  // `piece` must not lie in this text, here and below.
  void replace(size_t from, size_t to, std::string_view piece);
  void append(std::string_view piece);
  void append(const char* piece);
  void append(char byte);
  void assign(std::string_view piece);
  void assign(const Text& other);
  void truncate(size_t size);
  void clear() { truncate(0); }

 private:
  Buffer bytes_;
};

// As strstr, which in musl takes a kilobyte.
const char* find_text(const char* text, std::string_view wanted);

}  // namespace simi::interactive
