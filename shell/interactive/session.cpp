#include "shell/interactive/session.h"

#include <cerrno>

#include "shell/exec/source_runner.h"
#include "shell/interactive/prompting_source.h"
#include "shell/syntax/parser.h"

namespace simi {
namespace {

using interactive::PromptingSource;
using interactive::tell;

// A command enters the history before it runs, and even if it cannot be parsed. Nothing if there was none.
std::optional<Outcome> read_and_run(Shell& shell, Parser& parser, PromptingSource& prompts) {
  const TreeRef tree;
  const Command* const command = parser.parse_complete_command(*tree, shell.options.monitor);
  prompts.finish_command();
  const int read_error = parser.error() ? parser.error()->read_error : 0;
  if (read_error == EINTR) return Outcome(kStatusSignal + SIGINT, Jump::kInterrupt);
  const std::optional<Outcome> outcome = run_parsed(shell, parser, *tree, command, Position::kInner);
  return read_error == 0 ? outcome : Outcome(kStatusError, Jump::kExit);
}

bool has_stopped_jobs(Shell& shell) {
  shell.jobs.poll();
  for (const std::unique_ptr<Job>& job : shell.jobs.all()) {
    if (job->state() == RunState::kStopped) return true;
  }
  return false;
}

}  // namespace

Outcome run_interactively(Shell& shell, Source* script) {
  constexpr int kMostIgnoredEnds = 50;  // A terminal that has gone gives ends of file for ever.
  const std::unique_ptr<PromptingSource> source = interactive::make_prompting_source(shell);
  PromptingSource& prompts = *source;
  Parser parser(script ? *script : prompts, shell.variables.names(), &shell);
  bool has_warned = false;
  for (int ends = 0;;) {
    shell.note_background_pid();
    shell.jobs.report_changes();
    const std::optional<Outcome> ran = read_and_run(shell, parser, prompts);
    Outcome outcome =
        shell.is_abandoned() ? shell.settle(Abandonment::kJump) : ran.value_or(shell.last_status);
    if (shell.is_replaced()) return outcome;
    ends = !ran && parser.met_end() ? ends + 1 : 0;
    if (ends > 0 && !script && shell.options.ignoreeof && ends <= kMostIgnoredEnds) {
      tell("Use \"exit\" to leave shell.\n");
    } else if (ends > 0 || outcome.jump == Jump::kExit) {
      if (script || has_warned || !has_stopped_jobs(shell)) return outcome;
      tell("You have stopped jobs.\n");
      has_warned = true;
    } else if (ran) {
      has_warned = false;
    }

    if (outcome.jump == Jump::kExit) outcome.jump = Jump::kNone;
    outcome = run_pending_traps(shell, outcome);
    if (outcome.jump == Jump::kInterrupt) tell("\n");
    if (outcome.jumps() && outcome.jump != Jump::kExit) {
      prompts.discard_unread();
      outcome = run_pending_traps(shell, outcome.status);
    }
    if (outcome.jump == Jump::kExit) return outcome;
    shell.variables.unwind_locals(0);
    shell.first_local_at_exit.reset();
    shell.last_status = outcome.status;
  }
}

}  // namespace simi
