#include "observer/child.h"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <mutex>

#include "observer/keeper.h"
#include "observer/spawn_plan.h"

namespace simi::observer {
namespace {

using liveness::Diagnosis;
using liveness::Recovery;
using liveness::Timeout;
using liveness::Until;
using liveness::Wait;

constexpr std::chrono::seconds kStartWait{30};

// Where SIGCHLD is inherited as ignored, the kernel throws exit statuses away.
void keep_exit_statuses() {
  static std::once_flag once;
  std::call_once(once, [] { std::signal(SIGCHLD, SIG_DFL); });
}

pid_t fork_keeper(const SpawnPlan& plan, int socket) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t pid = fork();
  if (pid == 0) run_keeper(plan, socket);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return check(pid, "fork");
}

}  // namespace

Child::Child(const Command& command) {
  keep_exit_statuses();
  const SpawnPlan plan(command);
  if (command.containment == Containment::kKeeper) {
    start_under_keeper(plan);
  } else {
    start_directly(plan);
  }
  if (pid_ > 0) return;
  std::ignore = end();
  throw SpawnError(-pid_,
                   command.argv.front() + (command.directory.empty() ? "" : " in " + command.directory));
}

Child::~Child() {
  try {
    std::ignore = end();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cannot end process %d: %s\n", pid_, error.what());
  }
}

void Child::start_directly(const SpawnPlan& plan) {
  pid_ = plan.spawn();
  if (pid_ > 0) hold(pid_);
}

void Child::start_under_keeper(const SpawnPlan& plan) {
  int ends[2];
  check(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends), "socketpair");
  keeper_socket_ = Fd(ends[0]);
  hold(fork_keeper(plan, Fd(ends[1]).get()));
  const Until started([&] { return (pid_ = hear_keeper().value_or(0)) != 0; });
  const Recovery give_up([&](const Diagnosis&) { pid_ = -ETIMEDOUT; });
  std::ignore = Wait(Timeout(kStartWait), started, give_up).woken_by(news_fd()).ignoring_cancellation().run();
}

void Child::hold(pid_t process) {
  held_ = process;
  held_pidfd_ = Fd(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
  if (held_pidfd_.is_open()) return;
  const int error = errno;
  std::ignore = end();
  throw std::system_error(error, std::generic_category(), "pidfd_open");
}

std::optional<int> Child::hear_keeper() {
  int value = 0;
  ssize_t count = recv(keeper_socket_.get(), &value, sizeof value, 0);
  // A keeper that exits with a request unread resets the connection; its last words are still there.
  if (count < 0 && errno == ECONNRESET) count = recv(keeper_socket_.get(), &value, sizeof value, 0);
  if (count > 0) return value;
  if (count < 0 && errno == EAGAIN) return std::nullopt;
  if (pid_ > 0) {
    kill(-pid_, SIGKILL);
    kill(pid_, SIGKILL);
  }
  std::ignore = look_at_held(0);
  held_ = 0;
  keeper_socket_.close();
  throw std::runtime_error("the keeper process was killed, so the command's end cannot be observed");
}

std::optional<Exit> Child::look_at_held(int options) const {
  siginfo_t info{};
  check(waitid(P_PID, held_, &info, WEXITED | WNOHANG | options), "waitid");
  if (info.si_pid == 0) return std::nullopt;
  return info.si_code == CLD_EXITED ? Exit::code(info.si_status) : Exit::signal(info.si_status);
}

int Child::news_fd() const {
  if (exit_) return -1;
  return keeper_socket_.is_open() ? keeper_socket_.get() : held_pidfd_.get();
}

std::optional<Exit> Child::exit() {
  if (exit_) return exit_;
  if (keeper_socket_.is_open()) {
    if (const std::optional<int> status = hear_keeper()) {
      exit_ = WIFEXITED(*status) ? Exit::code(WEXITSTATUS(*status)) : Exit::signal(WTERMSIG(*status));
    }
  } else if (held_ != 0) {
    // Left a zombie, so that its pid still names its process group in end().
    exit_ = look_at_held(WNOWAIT);
  }
  return exit_;
}

void Child::signal(int number) {
  if (held_ == 0) return;
  if (keeper_socket_.is_open()) {
    send(keeper_socket_.get(), &number, sizeof number, MSG_NOSIGNAL);
  } else {
    kill(held_, number);
  }
}

liveness::Subject Child::subject(std::vector<int> outputs) const {
  const bool kept = keeper_socket_.is_open();
  if (kept) outputs.push_back(keeper_socket_.get());
  return {exit_ ? 0 : pid_, kept ? held_ : 0, std::move(outputs)};
}

bool Child::end(Timeout timeout) {
  if (held_ == 0) return all_ended_;
  const bool kept = keeper_socket_.is_open();
  if (kept) {
    shutdown(keeper_socket_.get(), SHUT_WR);
    kill(held_, SIGCONT);  // The child may have stopped its parent.
  } else {
    kill(-held_, SIGKILL);
    kill(held_, SIGKILL);
  }
  std::optional<Exit> held_exit;
  const Until gone([&] { return (held_exit = look_at_held(WNOWAIT)).has_value(); });
  // Nothing is stronger than SIGKILL. A keeper goes on trying after we have left.
  const Recovery abandon([&](const Diagnosis&) { held_ = 0; });
  std::ignore = Wait(timeout, gone, abandon).woken_by(held_pidfd_.get()).ignoring_cancellation().run();
  if (!held_exit) return false;

  if (pid_ > 0) exit();
  std::ignore = look_at_held(0);
  held_ = 0;
  all_ended_ = !kept || held_exit == Exit::code(0);
  return all_ended_;
}

}  // namespace simi::observer
