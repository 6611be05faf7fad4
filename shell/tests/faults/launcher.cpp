// Usage: launcher NUMBER COUNT PROGRAM [ARGUMENT...]
// Stops until strace has attached, makes the system call NUMBER in vain COUNT times, and becomes PROGRAM.
//
// strace fails "the Nth call" of every process, each counted from its start. With a head start in the count,
// the main shell's calls get other numbers than its children's, so that either can be failed alone.
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string>

namespace {

// No call accepts these arguments, but the two that take none do make a child.
void call_in_vain(long number) {
  pid_t child = -1;
  switch (number) {
#ifdef SYS_fork
    case SYS_vfork:
      child = vfork();
      break;
    case SYS_fork:
      child = syscall(SYS_fork);
      break;
#endif
    default:
      syscall(number, -1L, -1L, -1L, -1L, -1L, -1L);
  }
  if (child == 0) _exit(0);
  if (child > 0) waitpid(child, nullptr, 0);
}

}  // namespace

int main(int count, char** words) {
  if (count < 4) return 2;
  const long number = std::stol(words[1]);
  const long head_start = std::stol(words[2]);
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  kill(getpid(), SIGSTOP);
  for (long made = 0; made < head_start; ++made) call_in_vain(number);
  execv(words[3], words + 3);
  std::perror(words[3]);
  return 127;
}
