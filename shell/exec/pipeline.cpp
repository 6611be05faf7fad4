#include "shell/exec/pipeline.h"

#include "shell/base/text.h"
#include "shell/exec/subshell.h"

namespace simi {
namespace {

using Stages = std::span<const Command* const>;

Result<> start_stages(Shell& shell, Stages stages, Subshell::Kind kind, Job& job) {
  Channel links[2];
  for (size_t i = 0; i < stages.size(); ++i) {
    const Subshell::Plan plan{kind, &job, i > 0 ? &links[(i - 1) % 2] : nullptr,
                              i + 1 == stages.size() ? nullptr : &links[i % 2]};
    const Result<Process> process = Subshell::start(shell, plan, *stages[i]);
    SIMI_TRY(process);
    job.processes.push_back(*process);
    if (plan.input) plan.input->clear();
  }
  return {};
}

}  // namespace

Job make_job(const Shell& shell, const Command& command) {
  Job job;
  job.pipefail = shell.options.pipefail;
  if (shell.jobs.has_control()) job.text = shell.tree->text_of(command).substr(0, Background::kLongestText);
  return job;
}

Outcome wait_for_job(Shell& shell, Job& job) {
  const Result<int> status = shell.is_replaced() ? 0 : shell.jobs.wait_in_foreground(job);
  return status ? *status : shell.fail(status.error());
}

[[gnu::noinline]] Outcome run_pipeline(Shell& shell, const Pipeline& pipeline) {
  Job job = make_job(shell, pipeline);
  const Result<> started = start_stages(shell, pipeline.commands, Subshell::Kind::kStage, job);
  // Whatever has been started is waited for, even if the rest could not be.
  const Outcome failure = started ? Outcome() : shell.fail(started.error());
  const Outcome outcome = job.processes.empty() ? failure : wait_for_job(shell, job);
  return started ? outcome : failure;
}

[[gnu::noinline]] Outcome run_in_background(Shell& shell, const Background& background) {
  if (const Result<> forked = shell.take_process(); !forked) return shell.fail(forked.error());
  shell.note_background_pid();
  watch_children(shell);
  const Command& command = *background.body;
  Job job = make_job(shell, command);
  job.text = background.text;
  const Command* const whole = &command;
  const bool is_pipeline = command.kind == CommandKind::kPipeline && !command.as<Pipeline>().negated;
  const Stages stages = is_pipeline ? command.as<Pipeline>().commands : Stages(&whole, 1);
  if (const Result<> started = start_stages(shell, stages, Subshell::Kind::kBackground, job); !started) {
    return shell.fail(started.error());
  }
  shell.last_background_pid = job.processes.back().pid;
  const int number = shell.jobs.add(std::move(job)).number;
  if (shell.is_interactive() && shell.options.posix) {
    (void)shell.gateway.write(2,
                              join({"[", Decimal(number), "] ", Decimal(shell.last_background_pid), "\n"}));
  }
  return 0;
}

[[gnu::noinline]] Outcome run_in_parentheses(Shell& shell, const Group& group, Position position) {
  Job job = make_job(shell, group);
  const Subshell::Plan plan{Subshell::Kind::kParentheses, &job, nullptr, nullptr,
                            may_end_process(shell, position)};
  const Result<Process> process = Subshell::start(shell, plan, group);
  if (!process) return shell.fail(process.error());
  job.processes.push_back(*process);
  return wait_for_job(shell, job);
}

}  // namespace simi
