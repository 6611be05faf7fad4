#include "difftest/sandbox/warden.h"

#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "difftest/sandbox/attend.h"
#include "observer/fd.h"

namespace simi::difftest {
namespace {

using liveness::Timeout;
using observer::check;

// What a shell inherits must not depend on who started the lab.
void settle_process_state() {
  umask(022);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::min<rlim_t>(files.rlim_max, 1024);
  setrlimit(RLIMIT_NOFILE, &files);
  check(fcntl(kWardenSocket, F_SETFD, FD_CLOEXEC), "the warden's socket");
}

// The worker has written our id maps by the time that it sends a job.
void assume_mapped_user() {
  constexpr std::string_view kHostName = "sandbox";
  setgroups(0, nullptr);  // Only root may, and only root's groups would be a privilege.
  check(setresgid(0, 0, 0), "cannot change group");
  check(setresuid(0, 0, 0), "cannot change user");
  check(prctl(PR_SET_DUMPABLE, 1), "dumpable");  // Or our children could not write their own maps.
  check(sethostname(kHostName.data(), kHostName.size()), "the user namespace gives no privileges");
}

Observation run_job(const Job& job, const Enclosure& enclosure, bool read_only) {
  try {
    enclosure.supply(job.script);
    Observation seen = job.command.empty() ? Observation{Ending::kFinished} : attend(job, enclosure);
    if (read_only) {
      for (const SuppliedFile& file : job.script) std::filesystem::remove(enclosure.tree() + file.path);
      return seen;
    }
    try {
      enclosure.collect(job, seen);
    } catch (const std::runtime_error& error) {
      if (seen.ending == Ending::kFinished) return {Ending::kOverflowed, error.what()};
    }
    return seen;
  } catch (const std::runtime_error& error) {
    return not_run(error);
  }
}

void serve(const Channel& channel, const Job& first) {
  const Enclosure enclosure(first.world);
  channel.send(run_job(first, enclosure, first.world.read_only));
  if (!first.world.read_only) return;
  while (const std::optional<Job> job = channel.receive_job()) channel.send(run_job(*job, enclosure, true));
}

// Nothing may unwind past this, or run at exit: it would run in two processes.
[[noreturn]] void report_failures_and_exit(const Channel& channel,
                                           const std::function<void()>& work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    channel.send(not_run(error));
  }
  _exit(0);
}

// Returns whether the child has answered.
bool serve_in_child(const Channel& channel, const Job& job, bool sandboxed) {
  const unsigned long namespaces = sandboxed ? CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC : 0;
  const pid_t child = check(syscall(SYS_clone, namespaces | SIGCHLD, nullptr, nullptr, nullptr, nullptr),
                            "cannot make namespaces");
  if (child == 0) report_failures_and_exit(channel, [&] { serve(channel, job); });

  // The worker holds the deadline for the answer; this one is only a backstop.
  const observer::Fd news(check(syscall(SYS_pidfd_open, child, 0), "pidfd_open"));
  int status = -1;
  const liveness::Until ended([&] { return waitpid(child, &status, WNOHANG) == child; });
  const liveness::Recovery end_it([&](const liveness::Diagnosis&) { kill(child, SIGKILL); });
  std::ignore = liveness::Wait(Timeout(Timeout::kLongest), ended, end_it).woken_by(news.get()).run();
  return status == 0;
}

}  // namespace

void run_warden(bool sandboxed) {
  const Channel channel(kWardenSocket);
  report_failures_and_exit(channel, [&] {
    settle_process_state();
    if (sandboxed)
      check(unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWUTS), "cannot make a user namespace");
    channel.send(Observation{Ending::kFinished});
    std::optional<Job> job = channel.receive_job();
    if (job && sandboxed) assume_mapped_user();
    while (job && serve_in_child(channel, *job, sandboxed)) job = channel.receive_job();
  });
}

}  // namespace simi::difftest
