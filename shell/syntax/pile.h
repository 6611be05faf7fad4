// Collects the children of nested nodes on one stack, until each node's share moves to the arena.
#pragma once

#include <span>

#include "shell/base/arena.h"
#include "shell/base/buffer.h"

namespace simi {

// A run of items on top of `stack`. Piles on one stack must grow and end in nested order.
template <class T>
class Pile : Pinned {
 public:
  explicit Pile(Buffer& stack) : stack_(stack), start_(stack.size()) {}
  [[gnu::always_inline]] ~Pile() { stack_.set_size(start_); }

  [[gnu::always_inline]] void push(const T& item) {
    new (stack_.reserve(kItemSize)) T(item);
    stack_.set_size(stack_.size() + kItemSize);
  }
  [[nodiscard]] size_t size() const { return (stack_.size() - start_) / kItemSize; }
  [[nodiscard]] std::span<T> items() const { return {reinterpret_cast<T*>(stack_.data() + start_), size()}; }
  void truncate(size_t size) { stack_.set_size(start_ + size * kItemSize); }
  std::span<const T> copy_to(Arena& arena) const { return arena.copy(std::span<const T>(items())); }

 private:
  static constexpr size_t kItemSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer
  // Piles of different types lie end to end, so each item must leave the stack aligned for any other.
  static_assert(alignof(T) <= alignof(void*) && kItemSize % alignof(void*) == 0);

  Buffer& stack_;
  size_t start_;
};

}  // namespace simi
