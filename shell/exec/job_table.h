// The jobs that the shell knows (XCU 2.11), and all waiting for children. Any child is reaped, as process 1
// must; the status of one that is in no job is dropped.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shell/base/result.h"
#include "shell/exec/job.h"
#include "shell/state/options.h"
#include "shell/sys/controlling_terminal.h"

namespace simi {

class JobTable : Pinned {
 public:
  explicit JobTable(const Options& options) : options_(options) {}

  // Returns false if job control needs a terminal and there is none.
  bool set_control(bool enabled, bool is_interactive);
  [[nodiscard]] bool has_control() const { return has_control_; }
  // Before a job gets to run in the foreground, where it may change the terminal's modes at once.
  void save_modes() { terminal_.get_modes(shell_modes_); }
  // In both parent and child, just after the fork: puts the child in the job's process group.
  void place(Job& job, pid_t pid, bool in_foreground);
  void enter_subshell();

  // The current job is last.
  [[nodiscard]] std::span<const std::unique_ptr<Job>> all() const { return jobs_; }
  Job& add(Job&& job);
  void remove(Job& job);
  // A job id such as %1, %+ or %name.
  [[nodiscard]] Result<Job*> find(std::string_view id) const;
  [[nodiscard]] Job* find(pid_t pid) const;

  // Takes note of the children that have changed, without waiting.
  void poll();
  // Sleeps until a child changes or a caught signal arrives, and returns that signal or 0.
  Result<int> wait_for_change();
  // Returns the job's status. One that stops is added to the table.
  Result<int> wait_in_foreground(Job& job);
  // Continues a job of the table; in the foreground, it returns the job's status.
  Result<int> resume(Job& job, bool in_foreground);

  // A line of `jobs`.
  [[nodiscard]] std::string describe(const Job& job, bool with_pid) const;
  // Marks the job's state as told, and so forgets one that is done.
  void mark_reported(Job& job);
  [[nodiscard]] bool has_news();
  // Writes the news of all jobs to standard error.
  void report_changes();

 private:
  Result<bool> reap(bool blocks, Job* foreground);
  [[nodiscard]] size_t index_of(const Job& job) const;
  void make_current(Job& job);
  void forget_old_jobs();

  const Options& options_;
  std::vector<std::unique_ptr<Job>> jobs_;
  bool has_control_ = false;
  bool is_interactive_ = false;
  sys::ControllingTerminal terminal_;
  termios shell_modes_{};
};

}  // namespace simi
