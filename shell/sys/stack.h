// The one limit on nesting and recursion: the stack that is left.
#pragma once

#include <cstdint>

namespace simi {

inline constexpr const char* kTooDeep = "nested too deeply for the stack that is left";

namespace detail {
inline constinit thread_local uintptr_t stack_floor = UINTPTR_MAX;
bool measure_stack(uintptr_t here);
}  // namespace detail

// Every recursive function asks this before it goes deeper.
inline bool stack_is_low() {
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return here < detail::stack_floor && detail::measure_stack(here);
}

// To be called when the process's stack limit changes.
inline void forget_stack_limit() { detail::stack_floor = UINTPTR_MAX; }

}  // namespace simi
