// Starting processes, waiting for them, and facts about this one.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>

#include "shell/base/result.h"

namespace simi::sys {

// Returns 0 in the child.
Result<pid_t> fork();

// Makes `fd` a copy of `source`, or closes it if that is -1.
struct DescriptorChange {
  int source;
  int fd;
};

// Starts a program without copying this process. The changes are made in the child alone. If the program
// cannot be run, the error is an errno value.
Result<pid_t> spawn(const char* path, const char* const* arguments, const char* const* environment,
                    std::span<const DescriptorChange> changes);
Error exec(const char* path, const char* const* arguments, const char* const* environment);
// Runs this program anew. It returns if /proc does not lead to the program's file, or that cannot be run.
void exec_own_file(const char* const* arguments, const char* const* environment);
[[noreturn]] void exit_process(int status);

struct ChildEvent {
  pid_t pid;   // 0 if there is nothing to report.
  int status;  // For the macros of <sys/wait.h>.
};

// Waits for any child, as process 1 must, or only looks. With `stops`, also for one that stops or continues.
// The error is ECHILD if there is no child.
Result<ChildEvent> wait_for_child(bool blocks, bool stops);

pid_t process_id();
pid_t parent_id();
// A `pid` of 0 is this process.
Result<> set_process_group(pid_t pid, pid_t group);
unsigned effective_group();
// Whether the real user or group is not the effective one.
bool has_borrowed_ids();

std::string host_name();
// Microseconds since 1970, and from a clock that is never set.
int64_t real_time();
int64_t steady_time();
int64_t steady_nanoseconds();

// A call without an effect, which shows in strace's output: close(-100) or, if `begins`, close(-101).
void leave_mark(bool begins);

}  // namespace simi::sys
