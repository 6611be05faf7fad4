// Built-ins that list, continue, wait for and signal jobs.
#include <algorithm>
#include <cerrno>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/sys/signals.h"

namespace simi::builtins {
namespace {

bool is_running(const Job* job) { return !job->is_inherited && job->state() == RunState::kRunning; }

// Waits until `is_ready()`, and returns 0; or the status for a trapped signal that came first.
template <class Predicate>
int wait_until(Shell& shell, Predicate is_ready) {
  while (!is_ready()) {
    if (const int signal = shell.jobs.wait_for_change(); signal != 0 && !(signal == SIGCHLD && is_ready())) {
      return kStatusSignal + signal;
    }
  }
  return 0;
}

// A job's status is given out once.
int collect(Shell& shell, Job& job) {
  const int status = job.decisive_process().status;
  shell.jobs.mark_reported(job);
  return status;
}

// Null for a process that is not our child.
Result<Job*> job_named(Shell& shell, std::string_view operand) {
  if (operand.starts_with('%')) return shell.jobs.find(operand);
  const Result<int> pid = parse_count_operand(operand);
  SIMI_TRY(pid);
  return shell.jobs.find(*pid);
}

BuiltinResult wait_for_next(Shell& shell, Arguments operands) {
  std::vector<Job*> candidates;
  for (const std::string_view operand : operands) {
    const Result<Job*> job = job_named(shell, operand);
    SIMI_TRY(job);
    candidates.push_back(*job);
  }
  if (operands.empty()) candidates.assign(shell.jobs.all().begin(), shell.jobs.all().end());
  Job* ended = nullptr;
  const int interrupted = wait_until(shell, [&] {
    bool any_runs = false;
    for (Job* job : candidates) {
      if (!job || job->is_inherited) continue;
      any_runs = any_runs || is_running(job);
      if (!ended && job->state() == RunState::kDone) ended = job;
    }
    return ended || !any_runs;
  });
  return Outcome(interrupted ? interrupted : ended ? collect(shell, *ended) : kStatusNotFound);
}

Outcome wait_for_all(Shell& shell) {
  const auto none_runs = [&] {
    return std::none_of(shell.jobs.all().rbegin(), shell.jobs.all().rend(), is_running);
  };
  if (const int interrupted = wait_until(shell, none_runs)) return interrupted;
  for (size_t i = shell.jobs.all().size(); i-- > 0;) {
    if (Job& job = *shell.jobs.all()[i]; job.state() == RunState::kDone) shell.jobs.mark_reported(job);
  }
  return kSuccess;
}

BuiltinResult list_signals(Shell& shell, Arguments arguments, Arguments operands) {
  for (int signal = 1; operands.empty() && signal < sys::kSignalCount; ++signal) {
    const std::string name = sys::signal_name(signal);
    if (is_digit(name[0])) continue;
    if (!shell.options.posix) shell.output.write({signal < 10 ? " " : "", Decimal(signal), ") "});
    shell.output.write({name, "\n"});
  }
  for (const std::string_view operand : operands) {
    const std::optional<int> status = parse_count(operand);
    const std::optional<int> signal =
        status ? sys::parse_signal(Decimal(*status % kStatusSignal)) : sys::parse_signal(operand);
    if (!signal) return complain(shell, arguments, error(operand, "unknown signal"));
    shell.output.write({status ? sys::signal_name(*signal) : join({Decimal(*signal)}), "\n"});
  }
  return kSuccess;
}

Result<> signal_target(Shell& shell, std::string_view target, int signal) {
  if (!target.starts_with('%')) {
    const std::optional<int64_t> pid = parse_integer(target);
    if (!pid || *pid != static_cast<int>(*pid)) return error(target, "not a process id or a job id");
    const Result<> sent = sys::send_signal(static_cast<int>(*pid), signal);
    return sent ? sent : error(target, sent.error());
  }
  const Result<Job*> job = shell.jobs.find(target);
  SIMI_TRY(job);
  Result<> sent = Error{ESRCH};
  for (const Process& process : (*job)->processes) {
    if (process.state == RunState::kDone) continue;
    sent = sys::send_signal((*job)->group != 0 ? -(*job)->group : process.pid, signal);
    if ((*job)->group != 0) break;
  }
  return sent ? sent : error(target, sent.error());
}

}  // namespace

BuiltinResult jobs(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "lp"));
  shell.jobs.poll();
  std::vector<Job*> listed;
  for (const std::string_view id : line.operands) {
    const Result<Job*> job = shell.jobs.find(id);
    SIMI_TRY(job);
    if (std::count(listed.begin(), listed.end(), *job) == 0) listed.push_back(*job);
  }
  if (line.operands.empty()) listed.assign(shell.jobs.all().rbegin(), shell.jobs.all().rend());
  const bool only_pids = line.prefers('p', 'l');
  for (const Job* job : listed) {
    shell.output.write(only_pids ? join({Decimal(job->processes[0].pid), "\n"})
                                 : shell.jobs.describe(*job, line.has('l')));
  }
  for (Job* job : listed) {
    if (!only_pids) shell.jobs.mark_reported(*job);
  }
  return kSuccess;
}

BuiltinResult fg_or_bg(Shell& shell, Arguments arguments) {
  const bool in_foreground = arguments[0] == "fg";
  const std::string_view current = "%+";
  const Arguments operands = operands_of(arguments);
  shell.jobs.poll();
  Outcome outcome;
  for (const std::string_view id : operands.empty() ? Arguments(&current, 1) : operands) {
    const Result<Job*> job = shell.jobs.find(id);
    SIMI_TRY(job);
    if (!shell.jobs.has_control() || (*job)->group == 0) return error(id, "the job is not under job control");
    if (!in_foreground) shell.output.write({"[", Decimal((*job)->number), "] "});
    shell.output.write({(*job)->text, "\n"});
    shell.output.flush();
    outcome = shell.jobs.resume(**job, in_foreground);
  }
  return outcome;
}

BuiltinResult wait(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "n"));
  if (line.has('n')) return wait_for_next(shell, line.operands);
  if (line.operands.empty()) return wait_for_all(shell);
  Outcome outcome;
  for (const std::string_view operand : line.operands) {
    const Result<Job*> found = job_named(shell, operand);
    if (!found && !(shell.options.posix && operand.starts_with('%'))) return found.error();
    Job* const job = found ? *found : nullptr;
    outcome = kStatusNotFound;
    if (!job || job->is_inherited) continue;
    if (const int interrupted = wait_until(shell, [&] { return !is_running(job); })) {
      return Outcome(interrupted);
    }
    outcome = collect(shell, *job);
  }
  return outcome;
}

BuiltinResult kill(Shell& shell, Arguments arguments) {
  Arguments rest = arguments.subspan(1);
  if (!rest.empty() && rest[0] == "-l") return list_signals(shell, arguments, operands_of(rest));
  std::optional<int> signal = SIGTERM;
  if (!rest.empty() && rest[0].size() > 1 && rest[0][0] == '-' && rest[0] != "--") {
    const bool is_apart = rest[0] == "-s" && rest.size() > 1;
    const std::string_view name = is_apart ? rest[1] : drop(rest[0], 1);
    signal = sys::parse_signal(name);
    if (!signal && name.starts_with('s')) signal = sys::parse_signal(drop(name, 1));
    if (!signal) return complain(shell, arguments, error(name, "unknown signal"));
    rest = rest.subspan(1 + is_apart);
  }
  if (!rest.empty() && rest[0] == "--") rest = rest.subspan(1);
  if (rest.empty()) return complain(shell, arguments, error("a process id or a job id is needed"));
  int failures = 0;
  for (const std::string_view target : rest) {
    if (target.starts_with('%')) SIMI_TRY(shell.jobs.find(target));
    const Result<> sent = signal_target(shell, target, *signal);
    if (!sent) failures += complain(shell, arguments, sent.error()).status;
  }
  return Outcome(std::min(failures, kStatusNotExecutable - 1));
}

}  // namespace simi::builtins
