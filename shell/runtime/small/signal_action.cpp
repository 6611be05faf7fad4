// musl keeps signal 34 for programs with threads, and its sigaction refuses it. The shell has no threads, and
// to glibc's programs that signal is SIGRTMIN, so scripts must be able to trap it.
#include <csignal>

extern "C" {

int __libc_current_sigrtmin() { return 34; }

int __libc_sigaction(int signal, const struct sigaction* action, struct sigaction* old);

int sigaction(int signal, const struct sigaction* action, struct sigaction* old) {
  return __libc_sigaction(signal, action, old);
}
}
