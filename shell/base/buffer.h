// A growable run of bytes for the hot paths, where std::string's small-string tests and out-of-line
// appends would show.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <string_view>

#include "shell/base/scoped.h"

namespace simi {

// memcpy, without the call for the short strings that scripts are made of.
void copy_many_bytes(char* to, const char* from, size_t size);
[[gnu::always_inline]] inline void copy_bytes(char* to, const char* from, size_t size) {
  if (size > 16) {
    copy_many_bytes(to, from, size);
  } else if (size >= 8) {
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
  } else if (size >= 4) {
    std::memcpy(to, from, 4);
    std::memcpy(to + size - 4, from + size - 4, 4);
  } else if (size > 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
}

class Buffer : Pinned {
 public:
  Buffer() = default;
  ~Buffer() {
    if (data_) ::operator delete(data_, capacity_);
  }

  [[nodiscard]] char* data() const { return data_; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::string_view view(size_t from = 0) const { return {data_ + from, size_ - from}; }

  // Makes room for `count` more bytes and a terminator, and returns where they go.
  [[gnu::always_inline]] char* reserve(size_t count) {
    if (capacity_ - size_ <= count) [[unlikely]]
      grow(count);
    return data_ + size_;
  }
  // The size must lie within what was reserved.
  void set_size(size_t size) { size_ = size; }
  void clear() { size_ = 0; }
  void swap(Buffer& other) noexcept;
  // Gives back the memory of a buffer that has held a large text and is empty again.
  void trim() {
    if (capacity_ > kLargestKept && size_ == 0) [[unlikely]]
      Buffer().swap(*this);
  }

  // `text` must not lie in this buffer.
  void append(std::string_view text);
  void append(size_t count, char c);
  [[gnu::always_inline]] void push_back(char c) {
    *reserve(1) = c;
    ++size_;
  }

 private:
  static constexpr size_t kLargestKept = 65536;

  void grow(size_t count);

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace simi
