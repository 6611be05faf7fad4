// The fields that words expand to.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "shell/base/arena.h"

namespace simi {

// The list itself is in the arena too, which keeps the frames of recursive calls small.
class Fields : Pinned {
 public:
  explicit Fields(Arena& arena) : arena_(arena), data_(arena.allocate_array<CString>(kFirstCapacity)) {}

  // `field` must live as long as the arena's scope.
  [[gnu::always_inline]] void push(CString field) {
    if (size_ == capacity_) [[unlikely]]
      grow();
    data_[size_++] = field;
  }
  void push_copy(std::string_view field) { push(arena_.copy(field)); }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] std::span<CString> all() const { return {data_, size_}; }

 private:
  static constexpr size_t kFirstCapacity = 8;

  // By much, since the old list stays in the arena and the unused end of a large one takes no memory.
  [[gnu::noinline]] void grow() {
    auto* const larger = arena_.allocate_array<CString>(capacity_ *= 4);
    for (size_t i = 0; i < size_; ++i) larger[i] = data_[i];
    data_ = larger;
  }

  Arena& arena_;
  CString* data_;
  size_t size_ = 0;
  size_t capacity_ = kFirstCapacity;
};

}  // namespace simi
