#include "shell/base/buffer.h"

#include <algorithm>
#include <new>

namespace simi {

Buffer::~Buffer() {
  if (data_) ::operator delete(data_, capacity_);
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
  const size_t capacity = std::max({size_ + count + 1, capacity_ * 2, size_t{128}});
  char* data = static_cast<char*>(::operator new(capacity));
  if (data_) {
    std::memcpy(data, data_, size_);
    ::operator delete(data_, capacity_);
  }
  data_ = data;
  capacity_ = capacity;
}

}  // namespace simi
