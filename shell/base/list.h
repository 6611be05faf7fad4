// A growable array of plain values. std::vector brings several hundred bytes of code for each type of item,
// while all of these share Buffer's.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <type_traits>

#include "shell/base/buffer.h"

namespace simi {

template <class T>
class List {
 public:
  List() = default;
  explicit List(size_t count, const T& item = {}) { assign(count, item); }
  List(List&& other) noexcept { swap(other); }
  List& operator=(List&& other) noexcept {
    swap(other);
    other.clear();
    return *this;
  }

  [[gnu::always_inline]] [[nodiscard]] size_t size() const { return bytes_.size() / kItemSize; }
  [[gnu::always_inline]] [[nodiscard]] bool empty() const { return bytes_.empty(); }
  [[gnu::always_inline]] [[nodiscard]] T* data() const { return reinterpret_cast<T*>(bytes_.data()); }
  [[gnu::always_inline]] [[nodiscard]] T* begin() const { return data(); }
  [[gnu::always_inline]] [[nodiscard]] T* end() const {
    return reinterpret_cast<T*>(bytes_.data() + bytes_.size());
  }
  [[gnu::always_inline]] T& operator[](size_t index) const { return data()[index]; }
  [[gnu::always_inline]] [[nodiscard]] T& front() const { return *begin(); }
  [[gnu::always_inline]] [[nodiscard]] T& back() const { return end()[-1]; }
  operator std::span<T>() const { return {data(), size()}; }
  operator std::span<const T>() const { return {data(), size()}; }

  // By value, so that it may be one of the items.
  void push_back(T item) {
    static_assert(std::is_trivially_copyable_v<T>);
    new (bytes_.reserve(kItemSize)) T(item);
    bytes_.set_size(bytes_.size() + kItemSize);
  }
  void pop_back() { bytes_.set_size(bytes_.size() - kItemSize); }
  // Drops the items from `first` on.
  void cut_at(const T* first) { bytes_.set_size((first - data()) * kItemSize); }
  void clear() { bytes_.clear(); }
  void assign(size_t count, T item) {
    clear();
    std::fill_n(reinterpret_cast<T*>(bytes_.reserve(count * kItemSize)), count, item);
    bytes_.set_size(count * kItemSize);
  }
  void swap(List& other) noexcept { bytes_.swap(other.bytes_); }

 private:
  static constexpr size_t kItemSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer

  Buffer bytes_;
};

}  // namespace simi
