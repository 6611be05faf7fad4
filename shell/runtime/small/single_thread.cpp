// Three functions of musl's that make allowances for threads, which the shell does not have.
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

extern "C" {

// musl keeps signal 34 for itself, and its sigaction refuses it. To glibc's programs that signal is SIGRTMIN,
// so scripts must be able to trap it.
int __libc_current_sigrtmin() { return 34; }

int __libc_sigaction(int signal, const struct sigaction* action, struct sigaction* old);

int sigaction(int signal, const struct sigaction* action, struct sigaction* old) {
  return __libc_sigaction(signal, action, old);
}

// These two would bring in locks, semaphores and a second allocator.
pid_t fork() { return _Fork(); }

int setrlimit(int resource, const rlimit* limit) {
  return static_cast<int>(syscall(SYS_prlimit64, 0, resource, limit, nullptr));
}
}
