#include "shell/sys/stack.h"

#include <sys/auxv.h>
#include <sys/resource.h>

#include <algorithm>

namespace simi::detail {

[[gnu::noinline]] bool measure_stack(uintptr_t here) {
  constexpr uintptr_t kLargest = uintptr_t{256} << 20;
  constexpr uintptr_t kThreadDefault = uintptr_t{2}
                                       << 20;  // What glibc gives a thread when there is no limit.
  if (stack_floor != UINTPTR_MAX) return true;

  constexpr rlim_t kIfUnknown = rlim_t{1} << 20;
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) < 0) limit.rlim_cur = kIfUnknown;
  uintptr_t size = std::min<rlim_t>(limit.rlim_cur, kLargest);
  // The kernel puts the program's name at the very top of the main stack, above the environment.
  uintptr_t top = getauxval(AT_EXECFN);
  if (top < here || top - here > kLargest) {
    top = here;
    if (limit.rlim_cur == RLIM_INFINITY) size = kThreadDefault;
  }
  // The reserve is for functions that do not recurse, the C library and a signal frame.
  stack_floor = top - size + std::min(size / 2, 40960 + size / 128);
  return here < stack_floor;
}

}  // namespace simi::detail
