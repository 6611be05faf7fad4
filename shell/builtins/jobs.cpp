// Built-ins that list, continue, wait for and signal jobs.
#include <algorithm>

#include "shell/base/list.h"
#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/own_process.h"

namespace simi::builtins {
namespace {

bool is_running(const Job& job) { return !job.is_inherited && job.state() == RunState::kRunning; }

Result<JobTable*> jobs_of(Call& call) {
  const Result<OwnProcess*> process = call.gateway.process();
  SIMI_TRY(process);
  return &(*process)->jobs();
}

// Waits until `is_ready()`, and returns 0; or the status for a trapped signal that came first.
template <class Predicate>
Result<int> wait_until(JobTable& jobs, Predicate is_ready) {
  while (!is_ready()) {
    const Result<int> signal = jobs.wait_for_change();
    SIMI_TRY(signal);
    if (*signal != 0 && !(*signal == SIGCHLD && is_ready())) return kStatusSignal + *signal;
  }
  return 0;
}

// A job's status is given out once.
int collect(JobTable& jobs, Job& job) {
  const int status = job.decisive_process().status;
  jobs.mark_reported(job);
  return status;
}

// Null for a process that is not our child.
Result<Job*> job_named(const JobTable& jobs, std::string_view operand) {
  if (operand.starts_with('%')) return jobs.find(operand);
  const Result<int> pid = parse_count_operand(operand);
  SIMI_TRY(pid);
  return jobs.find(*pid);
}

BuiltinResult wait_for_next(JobTable& jobs, Arguments operands) {
  List<Job*> candidates;
  for (const std::string_view operand : operands) {
    const Result<Job*> job = job_named(jobs, operand);
    SIMI_TRY(job);
    candidates.push_back(*job);
  }
  for (size_t i = 0; operands.empty() && i < jobs.all().size(); ++i)
    candidates.push_back(jobs.all()[i].get());
  Job* ended = nullptr;
  const Result<int> interrupted = wait_until(jobs, [&] {
    bool any_runs = false;
    for (Job* job : candidates) {
      if (!job || job->is_inherited || (job->was_awaited && operands.empty())) continue;
      any_runs = any_runs || is_running(*job);
      if (!ended && job->state() == RunState::kDone) ended = job;
    }
    return ended || !any_runs;
  });
  SIMI_TRY(interrupted);
  return Outcome(*interrupted ? *interrupted : ended ? collect(jobs, *ended) : kStatusNotFound);
}

// As in ash, a script can still ask for the status of each job, until it starts another.
BuiltinResult wait_for_all(JobTable& jobs, bool keeps_statuses) {
  const auto none_runs = [&] {
    return std::none_of(jobs.all().rbegin(), jobs.all().rend(),
                        [](const auto& job) { return is_running(*job); });
  };
  const Result<int> interrupted = wait_until(jobs, none_runs);
  SIMI_TRY(interrupted);
  if (*interrupted) return Outcome(*interrupted);
  for (size_t i = jobs.all().size(); i-- > 0;) {
    Job& job = *jobs.all()[i];
    if (job.state() != RunState::kDone) continue;
    job.was_awaited = true;
    if (!keeps_statuses) jobs.mark_reported(job);
  }
  return kSuccess;
}

BuiltinResult list_signals(Call& call, Arguments operands) {
  for (int signal = 1; operands.empty() && signal < sys::kSignalCount; ++signal) {
    const std::string name = sys::signal_name(signal);
    if (is_digit(name[0])) continue;
    if (!call.state.options.posix) call.output.write({signal < 10 ? " " : "", Decimal(signal), ") "});
    call.output.write({name, "\n"});
  }
  for (const std::string_view operand : operands) {
    const std::optional<int> status = parse_count(operand);
    const std::optional<int> signal =
        status ? sys::parse_signal(Decimal(*status % kStatusSignal)) : sys::parse_signal(operand);
    if (!signal) return call.complain(error(operand, "unknown signal"));
    call.output.write({status ? sys::signal_name(*signal) : join({Decimal(*signal)}), "\n"});
  }
  return kSuccess;
}

// As in ash, an operand of `kill` is a job id or any number of process ids, as in `kill "$(pidof x)"`. From a
// word that is no number on, the rest is one bad target.
std::string_view take_target(std::string_view& targets) {
  constexpr std::string_view kBlanks = " \t";
  const size_t end =
      std::min(targets.find_first_of(kBlanks, targets.find_first_not_of(kBlanks)), targets.size());
  const std::string_view first = slice(targets, 0, end);
  if (!parse_integer(first)) return std::exchange(targets, {});
  targets.remove_prefix(std::min(targets.find_first_not_of(kBlanks, end), targets.size()));
  return first;
}

Result<> signal_target(OwnProcess& own, std::string_view target, int signal) {
  if (!target.starts_with('%')) {
    const std::optional<int64_t> pid = parse_integer(target);
    if (!pid || *pid != static_cast<int>(*pid)) return error(target, "not a process id or a job id");
    const Result<> sent = own.send_signal(static_cast<int>(*pid), signal);
    return sent ? sent : error(target, sent.error());
  }
  const Result<Job*> job = own.jobs().find(target);
  SIMI_TRY(job);
  // As in ash, a job that has ended takes any signal, until its status has been collected.
  Result<> sent;
  for (const Process& process : (*job)->processes) {
    if (process.state == RunState::kDone) continue;
    sent = own.send_signal((*job)->group != 0 ? -(*job)->group : process.pid, signal);
    if ((*job)->group != 0) break;
  }
  return sent ? sent : error(target, sent.error());
}

}  // namespace

BuiltinResult jobs(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "lp"));
  const Result<JobTable*> found = jobs_of(call);
  SIMI_TRY(found);
  JobTable& table = **found;
  table.poll();
  List<Job*> listed;
  for (const std::string_view id : line.operands) {
    const Result<Job*> job = table.find(id);
    SIMI_TRY(job);
    if (std::count(listed.begin(), listed.end(), *job) == 0) listed.push_back(*job);
  }
  for (size_t i = table.all().size(); line.operands.empty() && i-- > 0;)
    listed.push_back(table.all()[i].get());
  const bool only_pids = line.prefers('p', 'l');
  // A trap that runs during a write may remove jobs, so that comes last.
  std::string text;
  for (const Job* job : listed) {
    text += only_pids ? join({Decimal(job->processes[0].pid), "\n"}) : table.describe(*job, line.has('l'));
  }
  for (Job* job : listed) {
    if (!only_pids) table.mark_reported(*job);
  }
  call.output.write(text);
  return kSuccess;
}

BuiltinResult fg_or_bg(Call& call, Arguments arguments) {
  const bool in_foreground = arguments[0] == "fg";
  const CString current = "%+";
  const Arguments operands = operands_of(arguments);
  const Result<JobTable*> found = jobs_of(call);
  SIMI_TRY(found);
  JobTable& table = **found;
  table.poll();
  Result<int> status = 0;
  for (const std::string_view id : operands.empty() ? Arguments(&current, 1) : operands) {
    Result<Job*> job = table.find(id);
    SIMI_TRY(job);
    if (!table.has_control() || (*job)->group == 0) return error(id, "the job is not under job control");
    const Decimal number((*job)->number);
    call.output.write(join({in_foreground ? "" : join({"[", number, "] "}), (*job)->text, "\n"}));
    call.output.flush();
    SIMI_TRY(job = table.find(join({"%", number})));  // A trap may have run.
    if (!in_foreground) call.state.last_background_pid = (*job)->processes.back().pid;
    SIMI_TRY(status = table.resume(**job, in_foreground));
  }
  return Outcome(*status);
}

BuiltinResult wait(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "n"));
  const Result<JobTable*> table = jobs_of(call);
  SIMI_TRY(table);
  if (line.has('n')) return wait_for_next(**table, line.operands);
  if (line.operands.empty())
    return wait_for_all(**table, !call.state.options.posix && !(*table)->has_control());
  Outcome outcome = kStatusNotFound;
  for (const std::string_view operand : line.operands) {
    const Result<Job*> found = job_named(**table, operand);
    if (!found && !(call.state.options.posix && operand.starts_with('%'))) return found.error();
    Job* const job = found ? *found : nullptr;
    if (call.state.options.posix)
      outcome = kStatusNotFound;  // ash passes over a process that it does not know.
    if (!job || job->is_inherited) continue;
    const Result<int> interrupted = wait_until(**table, [&] { return !is_running(*job); });
    SIMI_TRY(interrupted);
    if (*interrupted) return Outcome(*interrupted);
    outcome = collect(**table, *job);
  }
  return outcome;
}

BuiltinResult kill(Call& call, Arguments arguments) {
  Arguments rest = arguments.subspan(1);
  if (!rest.empty() && rest[0] == "-l") return list_signals(call, operands_of(rest));
  std::optional<int> signal = SIGTERM;
  if (!rest.empty() && rest[0].size() > 1 && rest[0][0] == '-' && rest[0] != "--") {
    const bool is_apart = rest[0] == "-s" && rest.size() > 1;
    const std::string_view name = is_apart ? rest[1] : rest[0].from(1);
    signal = sys::parse_signal(name);
    if (!signal && name.starts_with('s')) signal = sys::parse_signal(drop(name, 1));
    if (!signal) return call.complain(error(name, "unknown signal"));
    rest = rest.subspan(1 + is_apart);
  }
  if (!rest.empty() && rest[0] == "--") rest = rest.subspan(1);
  if (rest.empty()) return call.complain(error("a process id or a job id is needed"));
  const Result<OwnProcess*> process = call.gateway.process();
  SIMI_TRY(process);
  int failures = 0;
  for (std::string_view targets : rest) {
    if (targets.starts_with('%')) SIMI_TRY((*process)->jobs().find(targets));
    while (!targets.empty()) {
      const std::string_view target = take_target(targets);
      const Result<> sent = signal_target(**process, target, *signal);
      if (!sent) failures += call.complain(sent.error()).status;
    }
  }
  return Outcome(std::min(failures, kStatusNotExecutable - 1));
}

}  // namespace simi::builtins
