// The positional parameters (XCU 2.5.1).
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "shell/base/scoped.h"

namespace simi {

// The fields of a command. Each is followed by a NUL.
using Arguments = std::span<const std::string_view>;

class Parameters : Pinned {
  struct State {
    Arguments values;
    void* storage;  // Null while the values are borrowed.
    size_t storage_size;
  };

 public:
  [[nodiscard]] Arguments all() const { return state_.values; }
  void shift(size_t count) { state_.values = state_.values.subspan(count); }
  // Takes a copy.
  void set(Arguments values);

  // Other parameters for the length of a scope. They are borrowed, so a call copies nothing.
  class Scope : Pinned {
   public:
    Scope(Parameters& parameters, Arguments values)
        : parameters_(parameters), saved_(std::exchange(parameters.state_, {values})) {}
    ~Scope() { parameters_.replace(saved_); }

   private:
    Parameters& parameters_;
    State saved_;
  };

 private:
  void replace(const State& state) {
    if (state_.storage) ::operator delete(state_.storage, state_.storage_size);
    state_ = state;
  }

  State state_{};
};

}  // namespace simi
