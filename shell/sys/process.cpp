#include "shell/sys/process.h"

#include <sys/auxv.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <ctime>
#include <optional>

#include "shell/sys/call.h"
#include "shell/sys/fd.h"
#include "shell/sys/record_reader.h"
#include "shell/sys/signals.h"

namespace simi::sys {
namespace {

Result<> prepare_for_child() {
  forget_read_ahead();
  // With SIGCHLD ignored, the kernel would keep no status for us to wait for.
  return *was_ignored_on_entry(SIGCHLD) ? set_disposition(SIGCHLD, Disposition::kDefault, true) : Result<>();
}

int64_t microseconds(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return int64_t{now.tv_sec} * 1000000 + now.tv_nsec / 1000;
}

}  // namespace

Result<pid_t> fork() {
  const pid_t pid = prepare_for_child() ? ::fork() : -1;
  if (pid < 0) return error("cannot fork", Error{errno});
  return pid;
}

Error exec(const char* path, const char* const* arguments, const char* const* environment) {
  ::execve(path, const_cast<char* const*>(arguments), const_cast<char* const*>(environment));
  return {errno};
}

[[gnu::noinline]] Result<pid_t> spawn(const char* path, const char* const* arguments,
                                      const char* const* environment) {
  if (!prepare_for_child()) return error("cannot fork", Error{errno});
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
    if (report->writer) (void)write_all(report->writer.get(), {&code, 1});
    ::_exit(127);
  }
  if (pid < 0) return error("cannot fork", Error{errno});
  report->writer.reset();
  if (Buffer code; !shares_memory && read_some(report->reader.get(), code, 1) && !code.empty()) {
    failure = static_cast<unsigned char>(*code.data());
  }
  if (failure == 0) return pid;
  uninterrupted([&] { return ::waitpid(pid, nullptr, 0); });
  return Error{failure};
}

void exit_process(int status) { ::_exit(status); }

Result<ChildEvent> wait_for_child(bool blocks, bool stops) {
  forget_read_ahead();
  const int options = (blocks ? 0 : WNOHANG) | (stops ? WUNTRACED | WCONTINUED : 0);
  ChildEvent event{};
  event.pid = uninterrupted([&] { return ::waitpid(-1, &event.status, options); });
  SIMI_TRY(checked(event.pid));
  return event;
}

pid_t process_id() { return ::getpid(); }

pid_t parent_id() { return ::getppid(); }

Result<> set_process_group(pid_t pid, pid_t group) { return checked(::setpgid(pid, group)); }

unsigned effective_group() { return ::getegid(); }

// The shell never changes its ids, so those that it started with hold.
bool has_borrowed_ids() {
  return ::getauxval(AT_UID) != ::getauxval(AT_EUID) || ::getauxval(AT_GID) != ::getauxval(AT_EGID);
}

std::string host_name() {
  utsname names{};
  ::uname(&names);
  return names.nodename;
}

int64_t real_time() { return microseconds(CLOCK_REALTIME); }

int64_t steady_time() { return microseconds(CLOCK_MONOTONIC); }

}  // namespace simi::sys
