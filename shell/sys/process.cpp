#include "shell/sys/process.h"

#include <sys/auxv.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <ctime>
#include <optional>

#include "shell/sys/call.h"
#include "shell/sys/files.h"
#include "shell/sys/own_program.h"
#include "shell/sys/record_locks.h"
#include "shell/sys/record_reader.h"
#include "shell/sys/signals.h"

namespace simi::sys {
namespace {

Result<> prepare_for_child() {
  forget_read_ahead();
  // With SIGCHLD ignored, the kernel would keep no status for us to wait for.
  return was_ignored_on_entry(SIGCHLD).value_or(false) ? set_disposition(SIGCHLD, Disposition::kDefault, true)
                                                       : Result<>();
}

// Under qemu-user, vfork is a plain fork. Returns the status of a child that ends before its exec, or else 0.
// A pipe would tell that too, but the program could find it among the shell's descriptors in /proc.
[[gnu::cold]] int await_exec(pid_t child) {
  constexpr pid_t kNoSuchGroup = INT_MAX;
  constexpr timespec kPause{0, 100000};
  for (;; ::nanosleep(&kPause, nullptr)) {
    siginfo_t end{};
    if (::waitid(P_PID, child, &end, WEXITED | WNOHANG | WNOWAIT) != 0) return 0;
    // After an exec the error is EACCES, unless the program has left the session.
    if (set_process_group(child, kNoSuchGroup).error().code() != EPERM) return 0;
    if (::getsid(child) != ::getsid(0)) return 0;
    if (end.si_pid != 0) return end.si_code == CLD_EXITED ? end.si_status : 0;
  }
}

// As in `ld.so ./simi`, where the process's file is the loader's. The kernel has then mapped no loader,
// though the program names one.
bool was_started_by_loader() {
  const std::span segments = own_segments();
  const auto names_loader = [](const Segment& segment) { return segment.p_type == PT_INTERP; };
  return ::getauxval(AT_BASE) == 0 && std::any_of(segments.begin(), segments.end(), names_loader);
}

// The child shares our memory, so this goes past all that the shell remembers of its descriptors.
bool change_descriptors(std::span<const DescriptorChange> changes) {
  for (const DescriptorChange& change : changes) {
    if (change.source < 0) {
      ::close(change.fd);
    } else if (::dup2(change.source, change.fd) < 0) {
      return false;
    }
  }
  return true;
}

int64_t nanoseconds(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return int64_t{now.tv_sec} * 1000000000 + now.tv_nsec;
}

}  // namespace

Result<pid_t> fork() {
  const pid_t pid = prepare_for_child() ? ::fork() : -1;
  if (pid < 0) return error("cannot fork", Error{errno});
  if (pid == 0) forget_record_locks();
  return pid;
}

Error exec(const char* path, const char* const* arguments, const char* const* environment) {
  ::execve(path, const_cast<char* const*>(arguments), const_cast<char* const*>(environment));
  return Error{errno};
}

void exec_own_file(const char* const* arguments, const char* const* environment) {
  constexpr const char* kOwnFile = "/proc/self/exe";
  FileStatus own;
  if (was_started_by_loader() || !get_status(kOwnFile, own)) return;
  // The kernel names the process after the path, so the file's own is better, while it leads there.
  const Result<std::string> path = read_link(kOwnFile);
  FileStatus named;
  const bool is_there = path && get_status((*path).c_str(), named) && is_same_file(own, named);
  exec(is_there ? (*path).c_str() : kOwnFile, arguments, environment);
}

[[gnu::noinline]] Result<pid_t> spawn(const char* path, const char* const* arguments,
                                      const char* const* environment,
                                      std::span<const DescriptorChange> changes) {
  if (!prepare_for_child()) return error("cannot fork", Error{errno});
  // A handler that ran in the child would mark the signal as pending for us.
  std::optional<SignalBlock> block;
  if (catches_any_signal()) block.emplace();
  constexpr int kUnheardOf = -1;
  volatile int failure = kUnheardOf;
  const pid_t pid = ::vfork();
  if (pid == 0) {
    failure = 0;
    if (block) block->release_for_exec();
    failure = change_descriptors(changes) ? exec(path, arguments, environment).code() : errno;
    ::_exit(failure);
  }
  if (pid < 0) return error("cannot fork", Error{errno});
  if (failure == kUnheardOf) failure = await_exec(pid);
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

int64_t real_time() { return nanoseconds(CLOCK_REALTIME) / 1000; }

int64_t steady_time() { return steady_nanoseconds() / 1000; }

int64_t steady_nanoseconds() { return nanoseconds(CLOCK_MONOTONIC); }

void leave_mark(bool begins) { ::close(begins ? -101 : -100); }

}  // namespace simi::sys
