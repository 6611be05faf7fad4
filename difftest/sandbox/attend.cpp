#include "difftest/sandbox/attend.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "difftest/cases/text.h"
#include "observer/child.h"
#include "observer/streams.h"

namespace simi::difftest {
namespace {

using liveness::Diagnosis;
using liveness::Recovery;
using liveness::Timeout;
using observer::check;
using observer::Fd;

constexpr std::size_t kOutputCap = 4 << 20;
constexpr std::size_t kMemoryCap = std::size_t{2} << 30;
constexpr timespec kMemoryInterval{0, 100'000'000};
// Background jobs get this long after the shell, so that their last writes are not a race.
constexpr std::chrono::seconds kLinger{1};
constexpr std::chrono::seconds kKillWait{30};

bool is_crash(const observer::Exit& exit) {
  constexpr int kFaults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGSYS, SIGTRAP};
  return exit.is_signal() && std::ranges::count(kFaults, exit.number) > 0;
}

Fd input_file(const std::string& text) {
  const Fd file(check(memfd_create("stdin", MFD_CLOEXEC), "memfd_create"));
  const std::string path = fmt::format("/proc/self/fd/{}", file.get());
  if (!text.empty()) write_file(path, text);
  return Fd(check(open(path.c_str(), O_RDONLY | O_CLOEXEC), path));
}

Fd child_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return Fd(check(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), "signalfd"));
}

Fd memory_timer() {
  Fd timer(check(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK), "timerfd_create"));
  const itimerspec period{kMemoryInterval, kMemoryInterval};
  check(timerfd_settime(timer.get(), 0, &period, nullptr), "timerfd_settime");
  return timer;
}

bool consume(const Fd& events) {
  char buffer[sizeof(signalfd_siginfo)];
  return observer::read_ready(events, buffer).has_value();
}

liveness::Subject everyone() { return {.reaper = getpid()}; }

// One look can miss a process that is handed to us while we look, so it takes two.
bool nobody_alive() {
  const auto look = [] { return liveness::living_processes(everyone()).size(); };
  const std::size_t first = look();
  return first + look() == 0;
}

// Measured, not limited with RLIMIT_AS, under which a shell built with a sanitizer cannot start.
std::size_t private_memory() {
  std::size_t pages = 0;
  for (const liveness::Process& process : liveness::living_processes(everyone())) {
    std::size_t size = 0;
    std::size_t resident = 0;
    std::size_t shared = 0;
    if (std::ifstream(fmt::format("/proc/{}/statm", process.pid)) >> size >> resident >> shared)
      pages += resident - shared;
  }
  return pages * getpagesize();
}

// Reaps the dead up to `spared`, whose status is the observer's to collect. Returns whether a child is left.
bool reap_orphans(pid_t spared) {
  for (;;) {
    siginfo_t info{};
    if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return false;
    if (info.si_pid == 0 || info.si_pid == spared) return true;
    waitpid(info.si_pid, nullptr, WNOHANG);
  }
}

class Attendant {
 public:
  Attendant(const Job& job, const Enclosure& enclosure)
      : job_(job), is_alone_(enclosure.has_own_processes()) {
    for (const Terminal& terminal : enclosure.terminals()) {
      Fd master(check(fcntl(terminal.master.get(), F_DUPFD_CLOEXEC, 0), "dup"));
      terminals_.emplace(terminal.path, observer::OutputPipe(std::move(master), kOutputCap));
    }
    const Fd input = input_file(job.input);
    const observer::Command command{.argv = job.command,
                                    .environment = job.environment,
                                    .directory = job.directory,
                                    .fds = {{STDIN_FILENO, input.get()},
                                            {STDOUT_FILENO, out_.child_end()},
                                            {STDERR_FILENO, err_.child_end()}},
                                    .containment = observer::Containment::kProcessGroup};
    try {
      enclosure.inside([&] { spared_ = shell_.emplace(command).pid(); });
    } catch (const observer::SpawnError& error) {
      throw Obstructed(Obstacle::kShell, error.what());
    }
    out_.close_child_end();
    err_.close_child_end();
  }

  Observation run() {
    await_shell();
    if (seen_.ending == Ending::kFinished) {
      const auto quiet = [&] { return over_a_cap() || (out_.ended() && err_.ended() && nobody_alive()); };
      watch(Timeout(kLinger), quiet, Recovery([&](const Diagnosis&) { kill_all(); }));
    }
    end_all();
    while (pump_terminals()) continue;
    if (seen_.ending == Ending::kFinished) over_a_cap();
    for (auto& [path, terminal] : terminals_) {
      const std::string& text = terminal.output().bytes;
      if (!text.empty()) seen_.tree[path] = {FileType::kRegular, 0644, text};
      // It may be a rescue prompt.
      if (const auto lines = split_lines(trim(text)); seen_.ending == Ending::kTimedOut && !lines.empty())
        seen_.detail += fmt::format("; the last line on {} is '{}'", path, lines.back().substr(0, 200));
    }
    seen_.output = std::move(out_.output().bytes);
    seen_.errors = std::move(err_.output().bytes);
    return std::move(seen_);
  }

 private:
  void watch(Timeout timeout, const std::function<bool()>& done, const Recovery& recovery) {
    const liveness::Until tended([&] {
      consume(child_signals_);
      if (consume(timer_) && private_memory() > kMemoryCap) out_of_memory_ = true;
      reap_orphans(spared_);
      out_.pump();
      err_.pump();
      pump_terminals();
      return done();
    });
    const auto wakers = [&](std::vector<pollfd>& fds) {
      fds.assign(
          {out_.interest(), err_.interest(), {child_signals_.get(), POLLIN, 0}, {timer_.get(), POLLIN, 0}});
      for (const auto& [path, terminal] : terminals_) fds.push_back(terminal.interest());
    };
    std::ignore = liveness::Wait(timeout, tended, recovery).woken_by(wakers).probing(everyone).run();
  }

  // Returns whether there was anything to read.
  bool pump_terminals() {
    bool moved = false;
    for (auto& [path, terminal] : terminals_) {
      const std::uint64_t before = terminal.output().total;
      terminal.pump();
      moved |= terminal.output().total > before && !terminal.output().truncated();
    }
    return moved;
  }

  void conclude(Ending ending, std::string detail) {
    seen_.ending = ending;
    seen_.detail = std::move(detail);
  }

  bool over_a_cap() {
    if (out_.output().truncated()) conclude(Ending::kOverflowed, "wrote more than 4 MiB to stdout");
    if (err_.output().truncated()) conclude(Ending::kOverflowed, "wrote more than 4 MiB to stderr");
    for (auto& [path, terminal] : terminals_) {
      if (terminal.output().truncated()) conclude(Ending::kOverflowed, "wrote more than 4 MiB to " + path);
    }
    if (out_of_memory_) conclude(Ending::kOverflowed, "used more than 2 GiB of memory");
    return seen_.ending == Ending::kOverflowed;
  }

  void await_shell() {
    const std::chrono::duration<double> allowed = std::chrono::milliseconds(job_.timeout_ms);
    const Recovery note_timeout([&](const Diagnosis& found) {
      conclude(Ending::kTimedOut, fmt::format("did not end in {} s; {}", allowed.count(), describe(found)));
    });
    seen_.ending = Ending::kFinished;
    watch(
        Timeout(allowed), [&] { return over_a_cap() || shell_->exit(); }, note_timeout);
    const std::optional<observer::Exit> exit = shell_->exit();
    if (seen_.ending != Ending::kFinished || !exit) return;
    seen_.status = exit->shell_status();
    if (is_crash(*exit)) conclude(Ending::kCrashed, "died of " + describe(*exit));
  }

  void kill_all() const {
    if (is_alone_ && getpid() == 1) {
      kill(-1, SIGKILL);
    } else {
      for (const liveness::Process& process : liveness::living_processes(everyone()))
        kill(process.pid, SIGKILL);
    }
  }

  void end_all() {
    shell_.reset();
    spared_ = 0;
    const auto gone = [&] {
      if (!reap_orphans(0)) return out_.ended() && err_.ended();
      kill_all();
      return false;
    };
    watch(Timeout(kKillWait), gone, Recovery([&](const Diagnosis& found) {
            conclude(Ending::kNotRun, "its processes could not be ended; " + describe(found));
          }));
  }

  const Job& job_;
  bool is_alone_;  // In a PID namespace.
  Fd child_signals_ = child_signals();
  Fd timer_ = memory_timer();
  observer::OutputPipe out_{kOutputCap};
  observer::OutputPipe err_{kOutputCap};
  std::map<std::string, observer::OutputPipe> terminals_;
  std::optional<observer::Child> shell_;
  pid_t spared_ = 0;
  bool out_of_memory_ = false;
  Observation seen_;
};

}  // namespace

Observation attend(const Job& job, const Enclosure& enclosure) { return Attendant(job, enclosure).run(); }

}  // namespace simi::difftest
