// This runs after a fork in a threaded program, so it must not allocate or throw.
// Its waits have no timeouts of their own: the supervisor's waits for the keeper have.
#include "observer/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace simi::observer {
namespace {

// The pid is that of an unreaped child, so it cannot have passed to a stranger.
void kill_with_group(pid_t pid) {
  // Killing a whole group at once stops a fork bomb. In our own session a group may hold strangers.
  const pid_t group = getpgid(pid);
  if (group > 1 && getsid(pid) != getsid(0)) kill(-group, SIGKILL);
  kill(pid, SIGKILL);
}

bool kill_children() {
  const int list = open("/proc/thread-self/children", O_RDONLY);
  if (list < 0) return false;
  char text[4096];
  pid_t pid = 0;
  for (ssize_t count = 0; (count = read(list, text, sizeof text)) > 0;) {
    for (const char c : std::span(text, count)) {
      if (c != ' ') {
        pid = pid * 10 + (c - '0');
      } else if (pid > 0) {
        kill_with_group(std::exchange(pid, 0));
      }
    }
  }
  close(list);
  return true;
}

class Keeper {
 public:
  Keeper(pid_t child, int socket) : child_(child), socket_(socket) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    deaths_ = signalfd(-1, &signals, SFD_NONBLOCK);
  }

  void tell(int value) const { send(socket_, &value, sizeof value, MSG_NOSIGNAL); }

  void serve() {
    while (reap()) {
      pollfd fds[] = {{socket_, POLLIN, 0}, {deaths_, POLLIN, 0}};
      poll(fds, std::size(fds), -1);
      if (fds[0].revents == 0) continue;
      int number = 0;
      if (recv(socket_, &number, sizeof number, 0) <= 0) return;
      if (child_ > 0) kill(child_, number);
    }
  }

  // Each round kills one generation, whose children the keeper then inherits.
  bool end_descendants() {
    constexpr int kRoundMilliseconds = 20;  // An adoption, unlike a death, is not signalled.
    if (child_ > 0) kill_with_group(child_);
    while (reap()) {
      if (!kill_children()) return false;
      pollfd death{deaths_, POLLIN, 0};
      poll(&death, 1, kRoundMilliseconds);
    }
    return true;
  }

 private:
  // Returns whether any child is left.
  bool reap() {
    signalfd_siginfo ignored;
    while (read(deaths_, &ignored, sizeof ignored) > 0) continue;
    for (;;) {
      int status = 0;
      const pid_t pid = waitpid(-1, &status, WNOHANG | __WALL);
      if (pid <= 0) return pid == 0;
      if (pid != child_) continue;
      child_ = 0;
      tell(status);
    }
  }

  pid_t child_;
  int socket_;
  int deaths_;
};

}  // namespace

void run_keeper(const SpawnPlan& plan, int socket) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_NAME, "simi-keeper");
  const pid_t child = plan.spawn();
  // A SIGKILL for the supervisor's group must leave the keeper to clean up.
  setpgid(0, 0);
  // A pipe that stayed open here, be it another thread's, would never reach its end.
  dup2(socket, 0);
  closefrom(1);

  Keeper keeper(child, 0);
  keeper.tell(child);
  keeper.serve();
  _exit(keeper.end_descendants() ? 0 : 1);
}

}  // namespace simi::observer
