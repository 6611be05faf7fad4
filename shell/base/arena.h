// Memory that is taken piece by piece and given back in bulk. Nothing placed here is ever destructed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>

#include "shell/base/buffer.h"
#include "shell/base/c_string.h"
#include "shell/base/scoped.h"
#include "shell/base/symbol.h"

namespace simi {

class Arena : Pinned {
  struct Block;
  struct Held;

 public:
  static constexpr size_t kAlignment = 8;

  Arena() = default;
  ~Arena();

  [[gnu::always_inline]] void* allocate(size_t size) {
    size = (size + kAlignment - 1) & ~(kAlignment - 1);
    if (size > static_cast<size_t>(end_ - next_)) [[unlikely]]
      add_block(size);
    return std::exchange(next_, next_ + size);
  }

  // Gives back an array if it is the latest allocation.
  template <class T>
  void take_back(std::span<const T> items) {
    if (items.size_bytes() % kAlignment != 0) return;
    if (static_cast<const void*>(items.data() + items.size()) == next_) next_ -= items.size_bytes();
  }

  void reserve(size_t size) { add_block(size); }

  template <class T>
  [[gnu::always_inline]] T* make(const T& value) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocate(sizeof(T))) T(value);
  }

  template <class T>
  T* allocate_array(size_t count) {
    constexpr size_t kItemSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer
    // With 32 bits, the product could wrap around to a size that can be had.
    if constexpr (sizeof(size_t) < 8) count = std::min(count, kMoreThanMemory / kItemSize);
    return static_cast<T*>(allocate(count * kItemSize));
  }

  template <class T>
  std::span<const T> copy(std::span<const T> items) {
    T* array = allocate_array<T>(items.size());
    for (size_t i = 0; i < items.size(); ++i) new (array + i) T(items[i]);
    return {array, items.size()};
  }

  CString copy(std::string_view text);

  // Interns a name and keeps it alive with the arena.
  Symbol* intern(SymbolTable& table, std::string_view name);
  // Takes over a reference.
  Symbol* hold(Symbol* symbol);
  // All the names of a table in order, kept alive likewise.
  std::span<Symbol* const> hold_sorted(SymbolTable& table);

  // Gives back, at the end of a scope, all that was allocated within it.
  class Scope : Pinned {
   public:
    explicit Scope(Arena& arena)
        : arena_(arena), block_(arena.block_), held_(arena.held_), next_(arena.next_) {}
    ~Scope() {
      if (arena_.block_ != block_ || arena_.held_ != held_) [[unlikely]]
        arena_.rewind(block_, held_);
      arena_.next_ = next_;
    }

   private:
    Arena& arena_;
    Block* block_;
    Held* held_;
    char* next_;
  };

 private:
  static constexpr size_t kMoreThanMemory = SIZE_MAX - 0xffff;

  void add_block(size_t size);
  void rewind(Block* block, Held* held);

  char* next_ = nullptr;
  char* end_ = nullptr;
  Block* block_ = nullptr;
  Held* held_ = nullptr;
};

}  // namespace simi
