// Guards that restore a value on every way out of a scope.
#pragma once

#include <type_traits>
#include <utility>

namespace simi {

// A base for guards and owners, which must not be copied.
struct Pinned {
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
};

template <class T>
class ScopedValue : Pinned {
 public:
  ScopedValue(T& place, std::type_identity_t<T> value)
      : place_(place), saved_(std::exchange(place, std::move(value))) {}
  ~ScopedValue() { place_ = saved_; }

 private:
  T& place_;
  T saved_;
};

class ScopedIncrement : ScopedValue<unsigned> {
 public:
  explicit ScopedIncrement(unsigned& counter) : ScopedValue(counter, counter + 1) {}
};

}  // namespace simi
