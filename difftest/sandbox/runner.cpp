#include "difftest/sandbox/runner.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "difftest/sandbox/sandbox_user.h"
#include "difftest/sandbox/warden.h"
#include "difftest/sandbox/world.h"
#include "liveness/cancel.h"
#include "observer/child.h"

namespace simi::difftest {
namespace {

using liveness::Timeout;
using observer::check;
using observer::Fd;

// Beyond a case's own timeout: for making the sandbox, ending its processes and reading its tree.
constexpr std::chrono::minutes kOverhead{2};

}  // namespace

class Runner::Warden {
 public:
  explicit Warden(bool sandboxed) {
    int ends[2];
    check(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "socketpair");
    socket_ = Fd(ends[0]);
    start(Fd(ends[1]), sandboxed);
    const Observation greeting = answer(Timeout(kOverhead));
    if (greeting.ending != Ending::kFinished) throw std::runtime_error(greeting.detail);
    if (sandboxed) map_sandbox_user(process_->pid());
  }

  Observation run(const Job& job) {
    Channel(socket_.get()).send(job);
    return answer(Timeout(std::chrono::milliseconds(job.timeout_ms) + kOverhead));
  }

 private:
  void start(const Fd& its_socket, bool sandboxed) {
    const Fd null(check(open("/dev/null", O_RDWR | O_CLOEXEC), "/dev/null"));
    process_ = std::make_unique<observer::Child>(observer::Command{
        .argv = {"/proc/self/exe", std::string(kWardenArgument), std::string(sandboxed ? kSandboxed : kBare)},
        .fds = {{STDIN_FILENO, null.get()}, {STDOUT_FILENO, null.get()}, {kWardenSocket, its_socket.get()}}});
  }

  Observation answer(Timeout timeout) {
    std::optional<Observation> seen = Channel(socket_.get()).receive_observation(timeout);
    if (liveness::cancelled()) throw Interrupted();
    return seen ? *std::move(seen)
                : Observation{Ending::kNotRun, "the process that watched over it was killed"};
  }

  Fd socket_;
  std::unique_ptr<observer::Child> process_;
};

Runner::Runner(const Stage& stage)
    : stage_(stage), scratch_(stage.new_scratch()), parsers_scratch_(stage.new_scratch()) {}
Runner::~Runner() = default;

Observation Runner::run(const Case& test, std::size_t shell, std::chrono::milliseconds timeout, Start start) {
  if (liveness::cancelled()) throw Interrupted();
  // A warden whose world is read-only keeps it.
  const bool shares_world = !test.is_executed();
  std::unique_ptr<Warden>& warden = shares_world ? parsers_[shell] : executor_;
  const Placement placement{stage_, shell, shares_world ? parsers_scratch_ : scratch_};
  Job job;
  try {
    job = make_job(test, placement);
    if (!shares_world || !warden) job.world = make_world(test, placement);
  } catch (const std::runtime_error& error) {
    return not_run(Obstructed(Obstacle::kWorld, error.what()));
  }
  job.timeout_ms = timeout.count();
  if (start == Start::kNothing) job.command.clear();
  if (start == Start::kShellAlone) {
    job.command = stage_.plain_command(shell);
    job.command.insert(job.command.end(), test.directives.arguments->begin(),
                       test.directives.arguments->end());
  }
  if (!warden) warden = std::make_unique<Warden>(stage_.site().is_confined());
  Observation seen = warden->run(job);
  if (seen.ending == Ending::kNotRun) warden.reset();
  return seen;
}

}  // namespace simi::difftest
