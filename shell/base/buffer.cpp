#include "shell/base/buffer.h"

#include <algorithm>
#include <new>

namespace simi {

[[gnu::noinline]] void copy_many_bytes(char* to, const char* from, size_t size) {
  if (size > 256) {
    std::memcpy(to, from, size);
    return;
  }
  for (size_t at = 0; at + 16 < size; at += 16) std::memcpy(to + at, from + at, 16);
  std::memcpy(to + size - 16, from + size - 16, 16);
}

void Buffer::swap(Buffer& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
}

void Buffer::append(std::string_view text) {
  copy_bytes(reserve(text.size()), text.data(), text.size());
  size_ += text.size();
}

void Buffer::append(size_t count, char c) {
  std::memset(reserve(count), c, count);
  size_ += count;
}

[[gnu::noinline]] void Buffer::grow(size_t count) {
  const size_t capacity = std::max({size_ + count + 1, capacity_ * 2, size_t{64}});
  char* data = static_cast<char*>(::operator new(capacity));
  if (data_) {
    std::memcpy(data, data_, size_);
    ::operator delete(data_, capacity_);
  }
  data_ = data;
  capacity_ = capacity;
}

}  // namespace simi
