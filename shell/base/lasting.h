// Marks state that is not put back when a light subshell ends.
//
// A subshell saves the shell by copying it, so any member is restored unless it is a reference into one of
// these: all copies share that one object, which ends with the last of them.
#pragma once

#include <utility>

namespace simi {

template <class T>
class Lasting {
 public:
  // `owner` is the shell, which T may refer to.
  template <class Owner>
  Lasting(std::in_place_t /*tag*/, Owner& owner) : shared_(new Shared{1, T{owner}}) {}
  Lasting(const Lasting& other) : shared_(other.shared_) { ++shared_->copies; }
  Lasting& operator=(const Lasting&) = delete;
  ~Lasting() {
    if (--shared_->copies == 0) [[unlikely]]
      destroy(shared_);
  }

  T* operator->() const { return &shared_->value; }

 private:
  struct Shared {
    unsigned copies;
    T value;
  };

  [[gnu::noinline]] static void destroy(Shared* shared) { delete shared; }

  Shared* shared_;
};

}  // namespace simi
