#include "shell/interactive/session.h"

#include "shell/exec/source_runner.h"
#include "shell/interactive/prompting_source.h"

namespace simi {

Outcome run_interactively(Shell& shell, Source* script) {
  constexpr int kMostIgnoredEnds = 50;  // A terminal that has gone gives ends of file for ever.
  PromptingSource prompts(shell);
  Parser parser(script ? *script : prompts, shell.variables.names(), &shell);
  for (int ends = 0;;) {
    shell.note_background_pid();
    shell.jobs.report_changes();
    Outcome outcome = run_next_command(shell, parser, Position::kInner).value_or(shell.last_status);
    outcome = run_pending_traps(shell, outcome);
    if (outcome.jump == Jump::kExit ||
        (parser.error() && parser.error()->read_error > 0 && outcome.jump == Jump::kError)) {
      return outcome;
    }
    if (outcome.jump == Jump::kInterrupt) {
      (void)sys::write_all(2, "\n");
      if (outcome = run_pending_traps(shell, outcome.status); outcome.jump == Jump::kExit) return outcome;
    }
    shell.variables.unwind_locals(0);
    shell.last_status = outcome.status;
    ends = parser.met_end() ? ends + 1 : 0;
    if (ends == 0) continue;
    if (script || !shell.options.ignoreeof || ends > kMostIgnoredEnds) return outcome;
    (void)sys::write_all(2, "\nUse \"exit\" to leave shell.\n");
  }
}

}  // namespace simi
