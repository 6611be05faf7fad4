#include "recorder/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <system_error>

namespace simi::recorder {

Record run_command(std::vector<std::string> command, Output output) {
  constexpr int kSignalStatus = 128;
  std::vector<char*> words(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) words[index] = command[index].data();

  sigset_t awaited;
  sigset_t original;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&awaited, signal);
  sigprocmask(SIG_BLOCK, &awaited, &original);
  std::signal(SIGCHLD, SIG_DFL);  // Were it ignored, the status would be lost.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output == Output::kDropped) posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);

  int status = 0;
  rusage usage{};
  while (wait4(child, &status, WNOHANG, &usage) == 0) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&awaited, &info);
    // What a terminal sends has reached the command too.
    if (signal > 0 && signal != SIGCHLD && info.si_code == SI_USER) kill(child, signal);
  }
  for (const timespec no_time{}; sigtimedwait(&awaited, nullptr, &no_time) > 0;) continue;
  sigprocmask(SIG_SETMASK, &original, nullptr);
  Record end{.kind = Kind::kReap};
  end.time = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  end.relative = child;
  end.status = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalStatus + WTERMSIG(status);
  for (const timeval& time : {usage.ru_utime, usage.ru_stime})
    end.cpu += time.tv_sec * 1000000 + time.tv_usec;
  return end;
}

}  // namespace simi::recorder
