#include "shell/sys/process.h"

#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <optional>

#include "shell/sys/fd.h"
#include "shell/sys/record_reader.h"
#include "shell/sys/signals.h"

namespace simi::sys {
namespace {

void prepare_for_child() {
  forget_read_ahead();
  // With SIGCHLD ignored, the kernel would keep no status for us to wait for.
  if (was_ignored_on_entry(SIGCHLD)) set_disposition(SIGCHLD, Disposition::kDefault, true);
}

int64_t microseconds(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return int64_t{now.tv_sec} * 1000000 + now.tv_nsec / 1000;
}

}  // namespace

Result<pid_t> fork() {
  prepare_for_child();
  const pid_t pid = ::fork();
  if (pid < 0) return error("cannot fork", Error{errno});
  return pid;
}

Error exec(const char* path, const char* const* arguments, const char* const* environment) {
  ::execve(path, const_cast<char* const*>(arguments), const_cast<char* const*>(environment));
  return {errno};
}

[[gnu::noinline]] Result<pid_t> spawn(const char* path, const char* const* arguments,
                                      const char* const* environment) {
  prepare_for_child();
  // A handler that ran in the child would mark the signal as pending for us.
  std::optional<SignalBlock> block;
  if (catches_any_signal()) block.emplace();
  // Under qemu-user, vfork copies memory. Until it has been seen to share it, exec's error also takes a pipe.
  static volatile bool shares_memory = false;
  Result<Pipe> report = shares_memory ? Pipe() : make_pipe(true);
  volatile int failure = 0;
  const pid_t pid = ::vfork();
  if (pid == 0) {
    shares_memory = true;
    if (block) block->release_for_exec();
    failure = exec(path, arguments, environment).code;
    const auto code = static_cast<char>(failure);
    (void)write_all(report->writer.get(), {&code, 1});
    ::_exit(127);
  }
  if (pid < 0) return error("cannot fork", Error{errno});
  report->writer.reset();
  if (unsigned char code = 0; !shares_memory && ::read(report->reader.get(), &code, 1) == 1) failure = code;
  if (failure == 0) return pid;
  ::waitpid(pid, nullptr, 0);
  return Error{failure};
}

ChildEvent wait_for_child(bool blocks, bool stops) {
  forget_read_ahead();
  ChildEvent event{};
  do {
    event.pid = ::waitpid(-1, &event.status, (blocks ? 0 : WNOHANG) | (stops ? WUNTRACED | WCONTINUED : 0));
  } while (event.pid < 0 && errno == EINTR);
  return event;
}

std::string host_name() {
  utsname names{};
  ::uname(&names);
  return names.nodename;
}

int64_t real_time() { return microseconds(CLOCK_REALTIME); }

int64_t steady_time() { return microseconds(CLOCK_MONOTONIC); }

}  // namespace simi::sys
