// How this layer turns what a system call returns into a Result. Not for other layers.
#pragma once

#include <cerrno>

#include "shell/base/result.h"

namespace simi::sys {

// For a call that returns a negative number and sets errno.
Result<> checked(auto result) {
  if (result < 0) return Error{errno};
  return {};
}

// Makes the call again for as long as a signal interrupts it.
template <class Call>
auto uninterrupted(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

}  // namespace simi::sys
