#include "shell/sys/resources.h"

#include <sys/stat.h>

#include <optional>

#include "shell/sys/call.h"
#include "shell/sys/stack.h"

namespace simi::sys {
namespace {

constinit std::optional<bool> known_tight_limit;

bool is_below(int resource, rlim_t enough) {
  const Result<Limit> limit = get_limit(resource);
  return !limit || limit->rlim_cur < enough;
}

int64_t microseconds(const timeval& time) { return int64_t{time.tv_sec} * 1000000 + time.tv_usec; }

}  // namespace

Result<Limit> get_limit(int resource) {
  Limit limit;
  SIMI_TRY(checked(::getrlimit(resource, &limit)));
  return limit;
}

Result<> set_limit(int resource, const Limit& limit) {
  known_tight_limit.reset();
  forget_stack_limit();
  return checked(::setrlimit(resource, &limit));
}

bool has_tight_limit() {
  constexpr rlim_t kFew = 64;
  constexpr rlim_t kSmallStack = rlim_t{64} << 10;
  if (!known_tight_limit) {
    known_tight_limit = is_below(RLIMIT_AS, RLIM_INFINITY) || is_below(RLIMIT_DATA, RLIM_INFINITY) ||
                        is_below(RLIMIT_CPU, RLIM_INFINITY) || is_below(RLIMIT_NOFILE, kFew) ||
                        is_below(RLIMIT_NPROC, kFew) || is_below(RLIMIT_STACK, kSmallStack);
  }
  return *known_tight_limit;
}

mode_t set_mode_mask(mode_t mask) { return ::umask(mask); }

Result<ProcessorTime> processor_time(bool of_children) {
  rusage usage;
  SIMI_TRY(checked(::getrusage(of_children ? RUSAGE_CHILDREN : RUSAGE_SELF, &usage)));
  return ProcessorTime{microseconds(usage.ru_utime), microseconds(usage.ru_stime)};
}

}  // namespace simi::sys
