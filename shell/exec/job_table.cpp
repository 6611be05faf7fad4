#include "shell/exec/job_table.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/exec/outcome.h"
#include "shell/exec/recorder.h"
#include "shell/sys/process.h"
#include "shell/sys/signals.h"

namespace simi {
namespace {

// How many jobs that have ended are remembered: those whose `$!` was read, and the others.
constexpr size_t kMostKnown = 32768;
constexpr size_t kMostUnknown = 256;

}  // namespace

bool JobTable::set_control(bool enabled, bool is_interactive) {
  is_interactive_ = is_interactive;
  if (enabled == has_control_) return true;
  if (!enabled) {
    terminal_.release();
  } else if (!terminal_.acquire() && is_interactive) {
    return false;
  }
  has_control_ = enabled;
  return true;
}

void JobTable::place(Job& job, pid_t pid, bool in_foreground) {
  if (job.group == 0) job.group = pid != 0 ? pid : sys::process_id();
  // Parent and child both do this, and the later one may be refused.
  (void)sys::set_process_group(pid, job.group);
  if (in_foreground && pid == 0) terminal_.give_to(job.group);
}

void JobTable::enter_subshell() {
  has_control_ = false;
  is_interactive_ = false;
  for (const std::unique_ptr<Job>& job : jobs_) job->is_inherited = true;
}

Job& JobTable::add(Job&& job) {
  forget_old_jobs();
  std::string is_taken(jobs_.size() + 1, 0);
  for (const std::unique_ptr<Job>& other : jobs_) {
    if (static_cast<size_t>(other->number) <= jobs_.size()) is_taken[other->number - 1] = 1;
  }
  job.number = static_cast<int>(is_taken.find('\0')) + 1;
  Job& added = *jobs_.emplace_back(std::make_unique<Job>(std::move(job)));
  make_current(added);
  return added;
}

void JobTable::forget_old_jobs() {
  size_t counts[2] = {};
  for (size_t i = jobs_.size(); i-- > 0;) {
    Job& job = *jobs_[i];
    const bool is_surplus = job.state() == RunState::kDone &&
                            ++counts[job.pid_is_known] > (job.pid_is_known ? kMostKnown : kMostUnknown);
    if (job.is_inherited || job.was_awaited || is_surplus) remove(job);
  }
}

size_t JobTable::index_of(const Job& job) const {
  size_t index = jobs_.size() - 1;
  while (jobs_[index].get() != &job) --index;
  return index;
}

// A stopped job ranks above any that runs.
void JobTable::make_current(Job& job) {
  for (size_t i = index_of(job) + 1; i < jobs_.size(); ++i) jobs_[i - 1].swap(jobs_[i]);
  if (job.state() == RunState::kStopped) return;
  for (size_t i = jobs_.size() - 1; i > 0 && jobs_[i - 1]->state() == RunState::kStopped; --i) {
    jobs_[i - 1].swap(jobs_[i]);
  }
}

void JobTable::remove(Job& job) { jobs_.erase(jobs_.begin() + static_cast<ptrdiff_t>(index_of(job))); }

Result<Job*> JobTable::find(std::string_view id) const {
  if (!id.starts_with('%')) return error(id, "no such job");
  const std::string_view name = drop(id, 1);
  if (name.empty() || name == "%" || name == "+" || name == "-") {
    const size_t rank = name == "-" && jobs_.size() > 1 ? 2 : 1;
    if (jobs_.empty()) return error(id, "no current job");
    return jobs_[jobs_.size() - rank].get();
  }
  const std::optional<int> number = parse_count(name);
  Job* found = nullptr;
  for (const std::unique_ptr<Job>& job : jobs_) {
    const bool matches = number           ? job->number == *number
                         : name[0] == '?' ? job->text.find(drop(name, 1)) != std::string::npos
                                          : job->text.starts_with(name);
    if (matches && std::exchange(found, job.get())) return error(id, "more than one job matches");
  }
  if (!found) return error(id, "no such job");
  return found;
}

Job* JobTable::find(pid_t pid) const {
  for (size_t i = jobs_.size(); i-- > 0;) {
    for (const Process& process : jobs_[i]->processes) {
      if (process.pid == pid) return jobs_[i].get();
    }
  }
  return nullptr;
}

// Returns whether a child had changed.
Result<bool> JobTable::reap(bool blocks, Job* foreground) {
  if (blocks && recorder()) recorder()->note_wait("child");
  const Result<sys::ChildEvent> waited = sys::wait_for_child(blocks, has_control_);
  SIMI_TRY(waited);
  const sys::ChildEvent& event = *waited;
  if (event.pid == 0) return false;
  if (recorder()) recorder()->note_end_of_child(event.pid, event.status);
  if (foreground && foreground->record(event.pid, event.status)) return true;
  for (size_t i = jobs_.size(); i-- > 0;) {
    if (!jobs_[i]->record(event.pid, event.status)) continue;
    if (jobs_[i]->state() == RunState::kStopped) make_current(*jobs_[i]);
    break;
  }
  return true;
}

void JobTable::poll() {
  while (reap(false, nullptr).value_or(false)) {
  }
}

Result<int> JobTable::wait_for_change() {
  const sys::SignalBlock block;
  const Result<bool> is_over = sys::first_pending_signal() != 0 ? true : reap(false, nullptr);
  SIMI_TRY(is_over);
  if (!*is_over && recorder()) recorder()->note_wait("jobs");
  if (!*is_over) SIMI_TRY(block.wait_for_child());
  return sys::first_pending_signal();
}

Result<int> JobTable::wait_in_foreground(Job& job) {
  Result<bool> waited = true;
  while (waited && job.state() == RunState::kRunning) waited = reap(true, &job);
  const Process process = job.decisive_process();
  if (job.group != 0) {
    terminal_.take_back();
    if (process.state == RunState::kStopped) terminal_.get_modes(job.modes.emplace());
    // A program that ends by itself may have changed the modes on purpose, as stty does.
    if (process.signal != 0) terminal_.set_modes(shell_modes_);
    // The terminal sent it to the job alone, but it also ends the list or loop that the job is part of.
    if (process.signal == SIGINT && is_interactive_) sys::mark_pending(SIGINT);
  }
  if (!waited) return error("cannot wait for a child", waited.error());
  if (process.state == RunState::kStopped) {
    make_current(job.number == 0 ? add(std::move(job)) : job);
    return process.status;
  }
  for (const Process& member : job.processes) {
    if (member.signal == 0 || member.signal == SIGINT || member.signal == SIGPIPE) continue;
    (void)sys::write_all(2, join({describe_state(member), "\n"}));
  }
  if (job.number != 0) remove(job);
  return process.status;
}

Result<int> JobTable::resume(Job& job, bool in_foreground) {
  if (in_foreground) {
    save_modes();
    if (job.modes) terminal_.set_modes(*job.modes);
    terminal_.give_to(job.group);
  }
  if (const Result<> sent = sys::send_signal(-job.group, SIGCONT);
      !sent && job.state() == RunState::kStopped) {
    terminal_.take_back();
    return error("cannot continue the job", sent.error());
  }
  for (Process& process : job.processes) {
    if (process.state == RunState::kStopped) process = {process.pid, RunState::kRunning};
  }
  job.has_news = false;
  if (in_foreground) return wait_in_foreground(job);
  make_current(job);
  return 0;
}

std::string JobTable::describe(const Job& job, bool with_pid) const {
  constexpr size_t kTextColumn = 33;
  const bool is_previous = jobs_.size() > 1 && &job == jobs_[jobs_.size() - 2].get();
  std::string line = join({"[", Decimal(job.number), "]",
                           &job == jobs_.back().get() ? "+"
                           : is_previous              ? "-"
                                                      : " ",
                           "  "});
  if (with_pid) line += join({Decimal(job.processes[0].pid), " "});
  line += describe_state(job.decisive_process(), options_.posix);
  line.resize(std::max(line.size() + 1, kTextColumn), ' ');
  line += job.text;
  for (size_t i = 1; with_pid && i < job.processes.size(); ++i) {
    line += join({"\n      ", Decimal(job.processes[i].pid)});
  }
  return join({line, "\n"});
}

void JobTable::mark_reported(Job& job) {
  job.has_news = false;
  if (job.state() == RunState::kDone) remove(job);
}

bool JobTable::has_news() {
  poll();
  return has_control_ &&
         std::any_of(jobs_.begin(), jobs_.end(), [](const auto& job) { return job->has_news; });
}

void JobTable::report_changes() {
  poll();
  for (size_t i = jobs_.size(); has_control_ && i-- > 0;) {
    if (!jobs_[i]->has_news) continue;
    (void)sys::write_all(2, describe(*jobs_[i], false));
    mark_reported(*jobs_[i]);
  }
}

}  // namespace simi
