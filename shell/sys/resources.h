// The process's limits, file mode mask and accounts.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <cstdint>

#include "shell/base/result.h"

namespace simi::sys {

using Limit = rlimit;

// `resource` is one of the RLIMIT_ constants.
Result<Limit> get_limit(int resource);
Result<> set_limit(int resource, const Limit& limit);
// Whether a limit on memory or processor time, inherited or set, could end this process, or one on
// descriptors, processes or the stack leaves so little room that a child might not start.
bool has_tight_limit();

// Returns the old mask.
mode_t set_mode_mask(mode_t mask);

// In microseconds.
struct ProcessorTime {
  int64_t user;
  int64_t system;
};

// That of this process, or of the children that it has waited for.
Result<ProcessorTime> processor_time(bool of_children);

}  // namespace simi::sys
