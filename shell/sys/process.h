// Starting processes, waiting for them, and facts about this one.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

#include "shell/base/result.h"

namespace simi::sys {

// Returns 0 in the child.
Result<pid_t> fork();
// Starts a program without copying this process. If the program cannot be run, the error is exec's errno
// value.
Result<pid_t> spawn(const char* path, const char* const* arguments, const char* const* environment);
Error exec(const char* path, const char* const* arguments, const char* const* environment);

struct ChildEvent {
  pid_t pid;   // 0 if there is nothing to report, and -1 if there is no child.
  int status;  // For the macros of <sys/wait.h>.
};

// Waits for any child, as process 1 must, or only looks. With `stops`, also for one that stops or continues.
ChildEvent wait_for_child(bool blocks, bool stops);

std::string host_name();
// Microseconds since 1970, and from a clock that is never set.
int64_t real_time();
int64_t steady_time();

}  // namespace simi::sys
