#include "recorder/command.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <system_error>

namespace simi::recorder {

int run_recorded(std::vector<std::string> command, const std::string& record) {
  constexpr int kSignalStatus = 128;
  setenv("SIMI_TRACE", record.c_str(), 1);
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
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], nullptr, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&awaited, &info);
    // What a terminal sends has reached the command too.
    if (signal > 0 && signal != SIGCHLD && info.si_code == SI_USER) kill(child, signal);
  }
  for (const timespec no_time{}; sigtimedwait(&awaited, nullptr, &no_time) > 0;) continue;
  sigprocmask(SIG_SETMASK, &original, nullptr);
  return WIFEXITED(status) ? WEXITSTATUS(status) : kSignalStatus + WTERMSIG(status);
}

}  // namespace simi::recorder
