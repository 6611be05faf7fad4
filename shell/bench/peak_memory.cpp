// Usage: peak-memory REPORT PROGRAM [ARGUMENT...]
// Runs the program, and writes to REPORT the most memory that its own process held, in KiB: resident, then
// private (anonymous). The status is the program's.
//
// The kernel keeps no peak of private memory, and only a rough one of resident memory. But memory shrinks
// only in a few system calls, so the process is stopped before each of them and its pages are counted.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

namespace {

constexpr int kStatusFailed = 125;

[[noreturn]] void fail(const char* what) {
  std::perror(what);
  _exit(kStatusFailed);
}

[[noreturn]] void run_traced(char** command) {
  std::vector<sock_filter> filter = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const unsigned call : {SYS_brk, SYS_munmap, SYS_mremap, SYS_madvise, SYS_exit_group}) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  // Where the stack begins decides whether it touches one more page.
  if (personality(ADDR_NO_RANDOMIZE) < 0) fail("personality");
  if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) < 0 || raise(SIGSTOP) != 0) fail("ptrace");
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) < 0) {
    fail("seccomp");
  }
  execv(command[0], command);
  fail(command[0]);
}

struct Peak {
  long resident = 0;
  long anonymous = 0;

  void look_at(pid_t pid) {
    std::ifstream counts("/proc/" + std::to_string(pid) + "/smaps_rollup");
    if (!counts) fail("smaps_rollup");
    for (std::string line; std::getline(counts, line);) {
      long* const peak = line.starts_with("Rss:")         ? &resident
                         : line.starts_with("Anonymous:") ? &anonymous
                                                          : nullptr;
      if (peak) *peak = std::max(*peak, std::stol(line.substr(line.find(':') + 1)));
    }
  }
};

}  // namespace

int main(int count, char** words) {
  if (count < 3) {
    std::fputs("Usage: peak-memory REPORT PROGRAM [ARGUMENT...]\n", stderr);
    return kStatusFailed;
  }
  const pid_t program = fork();
  if (program < 0) fail("fork");
  if (program == 0) run_traced(words + 2);

  // Its children inherit the filter, and without a tracer their calls would fail.
  constexpr long kOptions = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK |
                            PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL;
  int status = 0;
  if (waitpid(program, &status, 0) < 0 || ptrace(PTRACE_SETOPTIONS, program, nullptr, kOptions) < 0)
    fail("ptrace");
  Peak peak;
  for (pid_t pid = program; pid != program || WIFSTOPPED(status);) {
    if (WIFSTOPPED(status)) {
      const int event = status >> 16;
      if (pid == program && event == PTRACE_EVENT_SECCOMP) peak.look_at(pid);
      const long signal = event != 0 || WSTOPSIG(status) == SIGSTOP ? 0 : WSTOPSIG(status);
      ptrace(PTRACE_CONT, pid, nullptr, signal);
    }
    pid = waitpid(-1, &status, __WALL);
    if (pid < 0) fail("waitpid");
  }
  if (!(std::ofstream(words[1]) << peak.resident << ' ' << peak.anonymous << '\n' << std::flush))
    fail(words[1]);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
