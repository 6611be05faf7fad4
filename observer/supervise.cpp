#include "observer/supervise.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "liveness/cancel.h"
#include "observer/child.h"

namespace simi::observer {
namespace {

using liveness::Clock;
using liveness::Diagnosis;
using liveness::Recovery;
using liveness::Timeout;
using liveness::Until;
using liveness::Wait;
using liveness::WaitEnd;

struct Streams {
  // Adds the child's ends to `fds`.
  Streams(const Supervision& supervision, std::vector<PassedFd>& fds) {
    const auto is_free = [&](int fd) { return std::ranges::count(fds, fd, &PassedFd::child_fd) == 0; };
    if (supervision.input && is_free(STDIN_FILENO)) {
      in = InputPipe(*supervision.input);
      fds.push_back({STDIN_FILENO, in.child_end()});
    }
    for (const auto& [fd, pipe] : {std::pair{STDOUT_FILENO, &out}, std::pair{STDERR_FILENO, &err}}) {
      if (supervision.output_mode == OutputMode::kInherit || !is_free(fd)) continue;
      *pipe = OutputPipe(supervision.output_limit, supervision.output_mode == OutputMode::kTee ? fd : -1);
      fds.push_back({fd, pipe->child_end()});
    }
  }

  void pump() {
    in.pump();
    out.pump();
    err.pump();
  }

  InputPipe in;
  OutputPipe out;
  OutputPipe err;
};

class Supervisor {
 public:
  Supervisor(Command& command, const Supervision& supervision)
      : supervision_(supervision), streams_(supervision, command.fds), child_(command) {
    streams_.out.close_child_end();
    streams_.err.close_child_end();
  }

  Observation run() {
    await_exit();
    if (seen_.ending == Ending::kExited) {
      seen_.leftovers = liveness::living_processes(child_.subject());
    } else if (supervision_.grace.count() > 0) {
      ask_to_end();
    }
    seen_.all_ended = child_.end();
    seen_.exit = child_.exit();
    drain();
    if (seen_.ending == Ending::kExited && over_limit()) seen_.ending = Ending::kOutputLimit;
    seen_.out = std::move(streams_.out.output());
    seen_.err = std::move(streams_.err.output());
    seen_.elapsed = Clock::now() - start_;
    return std::move(seen_);
  }

 private:
  // A wait during which the streams keep moving.
  Wait pumping(Timeout timeout, std::function<bool()> done, Recovery recovery) {
    const Until pumped_and_done([this, done = std::move(done)] {
      streams_.pump();
      return done();
    });
    Wait wait(timeout, pumped_and_done, std::move(recovery));
    wait.probing([this] { return child_.subject({streams_.out.our_end(), streams_.err.our_end()}); });
    wait.woken_by([this](std::vector<pollfd>& fds) {
      fds.assign({streams_.in.interest(),
                  streams_.out.interest(),
                  streams_.err.interest(),
                  {child_.news_fd(), POLLIN, 0}});
    });
    return wait;
  }

  bool over_limit() {
    return supervision_.stop_at_output_limit &&
           (streams_.out.output().truncated() || streams_.err.output().truncated());
  }

  void await_exit() {
    const Recovery note_timeout([&](const Diagnosis& found) {
      seen_.ending = Ending::kTimedOut;
      seen_.diagnosis = found;
    });
    const auto over = [&] { return child_.exit() || over_limit(); };
    const WaitEnd end = pumping(supervision_.timeout, over, note_timeout).run();
    if (end == WaitEnd::kCancelled) seen_.ending = Ending::kCancelled;
    if (end == WaitEnd::kCompleted && over_limit()) seen_.ending = Ending::kOutputLimit;
  }

  void ask_to_end() {
    child_.signal(SIGTERM);
    child_.signal(SIGCONT);
    const Recovery insist([&](const Diagnosis&) { child_.signal(SIGKILL); });
    const auto exited = [&] { return child_.exit().has_value(); };
    std::ignore = pumping(Timeout(supervision_.grace), exited, insist).ignoring_cancellation().run();
  }

  void drain() {
    const auto ended = [&] { return streams_.out.ended() && streams_.err.ended(); };
    const Recovery give_up([&](const Diagnosis&) { seen_.output_complete = false; });
    if (pumping(Timeout(kFinalWait), ended, give_up).ignoring_cancellation().run() == WaitEnd::kCompleted)
      return;
    if (supervision_.output_mode != OutputMode::kTee || !seen_.all_ended) return;
    // Whoever reads our output, a pager perhaps, may use what is left of the command's time.
    const Timeout rest = Timeout::until(start_ + supervision_.timeout.length());
    seen_.output_complete = pumping(rest, ended, give_up).run() == WaitEnd::kCompleted;
  }

  const Supervision& supervision_;
  const Clock::time_point start_ = Clock::now();
  Streams streams_;
  Child child_;
  Observation seen_;
};

}  // namespace

Observation supervise(Command command, const Supervision& supervision) {
  if (liveness::cancelled()) return {.ending = Ending::kCancelled};
  return Supervisor(command, supervision).run();
}

std::string_view name(Ending ending) {
  switch (ending) {
    case Ending::kExited:
      return "exited";
    case Ending::kTimedOut:
      return "timed-out";
    case Ending::kOutputLimit:
      return "output-limit";
    case Ending::kCancelled:
      return "cancelled";
  }
  return {};
}

}  // namespace simi::observer
