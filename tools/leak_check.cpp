// Linked into the shell under AddressSanitizer. LeakSanitizer checks in an exit handler, which _exit skips,
// so the linker sends the shell's calls of _exit here.
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

extern "C" {
void __lsan_do_leak_check();
[[noreturn]] void __real__exit(int status);
}

namespace {

// The process whose memory this is. A child of vfork only borrows it, and runs no fork handlers.
pid_t owner;

[[gnu::constructor]] void follow_forks() {
  owner = getpid();
  pthread_atfork(nullptr, nullptr, [] { owner = getpid(); });
}

// The check lists the threads there, and fails the process if it has no /proc or no descriptor left.
bool can_check() { return close(open("/proc/self/task", O_RDONLY)) == 0; }

}  // namespace

extern "C" [[noreturn]] void __wrap__exit(int status) {
  if (getpid() == owner && can_check()) __lsan_do_leak_check();
  __real__exit(status);
}
