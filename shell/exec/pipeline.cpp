#include "shell/exec/pipeline.h"

#include "shell/base/text.h"
#include "shell/exec/subshell.h"

namespace simi {
namespace {

using Stages = std::span<const Command* const>;

// Moves what a stage without a process wrote to where the next stage can read it.
Result<> pass_on(Shell& shell, size_t start, sys::PrivateFd& reader) {
  Result<sys::Pipe> pipe = sys::make_pipe(true);
  const std::string_view text = shell.output.text.view(start);
  shell.output.text.set_size(start);
  SIMI_TRY(pipe);
  reader.adopt(std::move(pipe->reader));
  return sys::write_all(pipe->writer.get(), text);
}

Result<> start_stages(Shell& shell, Stages stages, Subshell::Kind kind, Job& job) {
  sys::PrivateFd links[2];
  for (size_t i = 0; i < stages.size(); ++i) {
    const bool is_last = i + 1 == stages.size();
    const Subshell::Plan plan{kind, &job, i > 0 ? &links[(i - 1) % 2] : nullptr,
                              is_last ? nullptr : &links[i % 2]};
    const size_t start = shell.output.text.size();
    const Result<Process> process = Subshell::start(shell, plan, *stages[i]);
    SIMI_TRY(process);
    job.processes.push_back(*process);
    if (plan.input) plan.input->reset();
    if (!is_last && plan.output->get() < 0) SIMI_TRY(pass_on(shell, start, *plan.output));
  }
  return {};
}

}  // namespace

Job make_job(const Shell& shell, const Command& command, bool in_background) {
  constexpr size_t kLongestText = 200;
  Job job;
  job.pipefail = shell.options.pipefail;
  if (in_background || shell.jobs.has_control()) {
    job.text = shell.tree->text_of(command).substr(0, kLongestText);
  }
  return job;
}

[[gnu::noinline]] Outcome run_pipeline(Shell& shell, const Pipeline& pipeline) {
  // The stages are the subshell's children: one may signal its parent.
  if (const Result<> forked = shell.require_process(); !forked) return shell.fail(forked.error());
  Job job = make_job(shell, pipeline);
  const Result<> started = start_stages(shell, pipeline.commands, Subshell::Kind::kStage, job);
  // Whatever has been started is waited for, even if the rest could not be.
  const Outcome failure = started ? Outcome() : shell.fail(started.error());
  const int status = job.processes.empty() ? 0 : shell.jobs.wait_in_foreground(job);
  return started ? status : failure;
}

[[gnu::noinline]] Outcome run_in_background(Shell& shell, const Command& command) {
  if (const Result<> forked = shell.require_process(); !forked) return shell.fail(forked.error());
  shell.note_background_pid();
  watch_children(shell);
  Job job = make_job(shell, command, true);
  const Command* const whole = &command;
  const bool is_pipeline = command.kind == CommandKind::kPipeline && !command.as<Pipeline>().negated;
  const Stages stages = is_pipeline ? command.as<Pipeline>().commands : Stages(&whole, 1);
  if (const Result<> started = start_stages(shell, stages, Subshell::Kind::kBackground, job); !started) {
    return shell.fail(started.error());
  }
  shell.last_background_pid = job.processes.back().pid;
  const int number = shell.jobs.add(std::move(job)).number;
  if (shell.is_interactive() && shell.options.posix) {
    (void)sys::write_all(2, join({"[", Decimal(number), "] ", Decimal(shell.last_background_pid), "\n"}));
  }
  return 0;
}

[[gnu::noinline]] Outcome run_in_parentheses(Shell& shell, const Group& group) {
  Job job = make_job(shell, group);
  const Result<Process> process = Subshell::start(shell, {Subshell::Kind::kParentheses, &job}, group);
  if (!process) return shell.fail(process.error());
  job.processes.push_back(*process);
  return shell.jobs.wait_in_foreground(job);
}

}  // namespace simi
