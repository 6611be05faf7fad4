#include "shell/exec/job.h"

#include <sys/wait.h>

#include <algorithm>

#include "shell/base/text.h"
#include "shell/exec/outcome.h"
#include "shell/sys/signal_names.h"

namespace simi {

RunState Job::state() const {
  RunState state = RunState::kDone;
  for (const Process& process : processes) state = std::min(state, process.state);
  return state;
}

const Process& Job::decisive_process() const {
  const RunState job_state = state();
  for (size_t i = processes.size(); i-- > 0;) {
    const Process& process = processes[i];
    if (process.state == job_state && (job_state != RunState::kDone || !pipefail || process.status != 0)) {
      return process;
    }
  }
  return processes.back();
}

bool Job::record(pid_t pid, int wait_status) {
  for (Process& process : processes) {
    if (process.pid != pid || process.state == RunState::kDone) continue;
    process = {pid, RunState::kDone};
    if (WIFEXITED(wait_status)) {
      process.status = WEXITSTATUS(wait_status);
    } else if (WIFCONTINUED(wait_status)) {
      process.state = RunState::kRunning;
    } else {
      if (WIFSTOPPED(wait_status)) process.state = RunState::kStopped;
      process.signal = WIFSTOPPED(wait_status) ? WSTOPSIG(wait_status) : WTERMSIG(wait_status);
      process.status = kStatusSignal + process.signal;
      process.dumped_core = WIFSIGNALED(wait_status) && WCOREDUMP(wait_status);
    }
    has_news = state() != RunState::kRunning;
    return true;
  }
  return false;
}

std::string describe_state(const Process& process, bool names_any_stop) {
  if (process.state == RunState::kRunning) return "Running";
  if (process.state == RunState::kStopped) {
    if (process.signal == SIGTSTP && !names_any_stop) return "Stopped";
    return join({"Stopped (SIG", sys::signal_name(process.signal), ")"});
  }
  if (process.signal != 0) {
    return join({sys::describe_signal(process.signal), process.dumped_core ? " (core dumped)" : ""});
  }
  return process.status == 0 ? "Done" : join({"Done(", Decimal(process.status), ")"});
}

}  // namespace simi
