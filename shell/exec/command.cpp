// Lists and compound commands. These functions recur with the script, so whatever needs a large frame or is
// seldom run is kept out of line: the depth that a stack allows depends on it.
#include "shell/exec/command.h"

#include "shell/exec/command_search.h"
#include "shell/exec/pipeline.h"
#include "shell/exec/recorder.h"
#include "shell/exec/redirection.h"
#include "shell/exec/simple_command.h"
#include "shell/exec/subshell.h"
#include "shell/sys/stack.h"

namespace simi {
namespace {

Outcome run_condition(Shell& shell, const Command& condition) {
  const ScopedIncrement ignore_errexit(shell.errexit_ignore_depth);
  return run_command(shell, condition, Position::kInner);
}

// A compound command mostly ends by running one last command. It leaves that to run_command, which runs it
// without going deeper.
struct Progress {
  const Command* last;  // Null if the command is over.
  Outcome outcome;

  Progress(const Command* command) : last(command) {}
  Progress(Outcome result) : last(nullptr), outcome(result) {}
};

Progress run_list(Shell& shell, const CompoundList& list) {
  for (const Command* command : list.commands.first(list.commands.size() - 1)) {
    if (const Outcome outcome = run_command(shell, *command, Position::kInner); outcome.jumps()) {
      return outcome;
    }
  }
  return list.commands.back();
}

Progress run_and_or(Shell& shell, const AndOrList& list) {
  Outcome outcome;
  for (const AndOrList::Item& item : list.items) {
    if (item.after_success != (outcome.status == 0)) continue;
    if (&item == &list.items.back()) return item.command;
    outcome = run_condition(shell, *item.command);
    if (outcome.jumps()) break;
  }
  return outcome;
}

[[gnu::noinline]] Outcome run_negated(Shell& shell, const Pipeline& pipeline) {
  const ScopedIncrement ignore_errexit(shell.errexit_ignore_depth);
  const Outcome outcome = pipeline.commands.size() == 1
                              ? run_command(shell, *pipeline.commands[0], Position::kInner)
                              : run_pipeline(shell, pipeline);
  return outcome.jumps() ? outcome : Outcome(outcome.status == 0);
}

Progress run_if(Shell& shell, const IfCommand& command) {
  for (const IfCommand::Clause& clause : command.clauses) {
    if (clause.condition) {
      const Outcome outcome = run_condition(shell, *clause.condition);
      if (outcome.jumps()) return outcome;
      if (outcome.status != 0) continue;
    }
    return clause.body;
  }
  return Outcome();
}

// Takes this loop's share of a break or continue, and tells whether the loop ends.
bool leaves_loop(Outcome& outcome) {
  if (outcome.jump != Jump::kBreak && outcome.jump != Jump::kContinue) return outcome.jumps();
  return --outcome.levels > 0 || std::exchange(outcome.jump, Jump::kNone) == Jump::kBreak;
}

[[gnu::noinline]] Outcome run_loop(Shell& shell, const Loop& loop) {
  const ScopedIncrement in_loop(shell.loop_depth);
  Outcome outcome;
  while (!shell.options.noexec) {
    Outcome test = run_condition(shell, *loop.condition);
    if (test.jumps()) {
      if (leaves_loop(test)) return test.jumps() ? test : outcome;
      continue;
    }
    if ((test.status == 0) != (loop.kind == CommandKind::kWhile)) break;
    outcome = run_command(shell, *loop.body, Position::kInner);
    if (leaves_loop(outcome)) break;
  }
  return outcome;
}

[[gnu::noinline]] Outcome run_for(Shell& shell, const ForLoop& loop) {
  if (recorder()) recorder()->count(loop);
  Fields values(shell.scratch);
  for (const Word& word : loop.words) {
    if (const Result<> expanded = shell.expander.expand_fields(word, values); !expanded) {
      return shell.fail(expanded.error());
    }
  }
  if (!loop.has_words) {
    for (const std::string_view parameter : shell.parameters.all()) values.push_copy(parameter);
  }
  const ScopedIncrement in_loop(shell.loop_depth);
  Outcome outcome;
  for (const std::string_view value : values.all()) {
    if (const Result<> assigned = shell.variables.assign(loop.name, value); !assigned) {
      return shell.fail(assigned.error());
    }
    outcome = run_command(shell, *loop.body, Position::kInner);
    if (leaves_loop(outcome)) break;
  }
  return outcome;
}

// The index of the first item that matches, or their number.
[[gnu::noinline]] Result<size_t> select_item(Shell& shell, const CaseCommand& command) {
  if (recorder()) recorder()->count(command);
  const Result<CString> subject = shell.expander.expand_text(command.subject);
  SIMI_TRY(subject);
  for (size_t index = 0; index < command.items.size(); ++index) {
    for (const CompiledWord& word : command.items[index].patterns) {
      if (word.word.is_literal() && !word.word.may_glob) {
        if (word.word.first->text() == *subject) return index;
        continue;
      }
      const Result<const Pattern*> pattern = shell.expander.expand_pattern(word);
      SIMI_TRY(pattern);
      if ((*pattern)->matches(*subject)) return index;
    }
  }
  return command.items.size();
}

Progress run_case(Shell& shell, const CaseCommand& command) {
  const Result<size_t> selected = select_item(shell, command);
  if (!selected) return shell.fail(selected.error());
  Outcome outcome;
  for (const CaseCommand::Item& item : command.items.subspan(*selected)) {
    if (item.body && !item.falls_through) return item.body;
    if (item.body) outcome = run_command(shell, *item.body, Position::kInner);
    if (outcome.jumps() || !item.falls_through) break;
  }
  return outcome;
}

[[gnu::noinline]] Outcome define_function(Shell& shell, const FunctionDefinition& definition) {
  if (const Result<> forked = shell.take_process(); !forked) return shell.fail(forked.error());
  if (const Builtin* builtin = find_builtin(shell, definition.name);
      builtin && builtin->is(Builtin::kSpecial) && shell.options.posix) {
    return shell.fail(error(definition.name, "bad function name: it is a special built-in"));
  }
  // XCU 2.9.1.4: a command name with a slash is a file's.
  if (definition.name.empty() || definition.name.find('/') != std::string_view::npos) return 0;
  if (Tree& tree = *shell.tree; tree.source_name.empty()) {
    const std::string_view file = tree.place_of(0).file;
    tree.source_name = file == shell.source_name ? file : tree.copy(shell.source_name);
  }
  shell.commands.set_function(definition.name, std::make_unique<Function>(*definition.body, *shell.tree));
  return 0;
}

// What follows the failure of a command whose status no condition tests.
[[gnu::noinline]] Outcome handle_failure(Shell& shell, Outcome outcome) {
  // A trapped signal that made the command fail gets its turn first.
  if (sys::any_signal_pending()) outcome = run_pending_traps(shell, outcome);
  if (!outcome.jumps()) outcome = run_err_trap(shell, outcome);
  // `return 1` is itself a command that fails, so the EXIT trap still sees the function's locals.
  const bool exits =
      shell.options.errexit && outcome.status != 0 && (!outcome.jumps() || outcome.jump == Jump::kReturn);
  if (exits) note_failure(shell, Failure::Cause::kErrexit, outcome.status);
  return exits ? Outcome(outcome.status, Jump::kExit) : outcome;
}

Outcome checked(Shell& shell, Outcome outcome) {
  return outcome.status == 0 || shell.errexit_ignore_depth > 0 ? outcome : handle_failure(shell, outcome);
}

[[gnu::always_inline]] inline Progress run_compound(Shell& shell, const Command& command, Position position) {
  switch (command.kind) {
    case CommandKind::kPipeline:
      if (command.as<Pipeline>().negated) return run_negated(shell, command.as<Pipeline>());
      return checked(shell, run_pipeline(shell, command.as<Pipeline>()));
    case CommandKind::kAndOr:
      return run_and_or(shell, command.as<AndOrList>());
    case CommandKind::kList:
      return run_list(shell, command.as<CompoundList>());
    case CommandKind::kBackground:
      return run_in_background(shell, command.as<Background>());
    case CommandKind::kBraceGroup:
      return command.as<Group>().body;
    case CommandKind::kSubshell:
      return checked(shell, run_in_parentheses(shell, command.as<Group>(), position));
    case CommandKind::kIf:
      return run_if(shell, command.as<IfCommand>());
    case CommandKind::kWhile:
    case CommandKind::kUntil:
      return run_loop(shell, command.as<Loop>());
    case CommandKind::kFor:
      return run_for(shell, command.as<ForLoop>());
    case CommandKind::kCase:
      return run_case(shell, command.as<CaseCommand>());
    default:
      return define_function(shell, command.as<FunctionDefinition>());
  }
}

[[gnu::noinline]] Outcome run_redirected(Shell& shell, const Command& command, Position position) {
  Redirections redirections(shell);
  const Outcome outcome = redirections.apply(command.redirections);
  if (outcome.status != 0 || outcome.jumps()) return checked(shell, outcome);
  return run_already_redirected(shell, command, position);
}

[[gnu::noinline]] Outcome too_deep(Shell& shell) { return shell.fail(error("commands or calls", kTooDeep)); }

[[gnu::noinline]] void close_substitutions(Shell& shell, size_t kept) {
  for (; shell.substitution_fds.size() > kept; shell.substitution_fds.pop_back()) {
    if (!shell.is_replaced()) sys::close(shell.substitution_fds.back());
  }
}

}  // namespace

[[gnu::noinline]] Outcome run_already_redirected(Shell& shell, const Command& command, Position position) {
  const Progress progress = run_compound(shell, command, position);
  return progress.last ? run_command(shell, *progress.last, position) : progress.outcome;
}

Outcome run_command(Shell& shell, const Command& command, Position position) {
  if (stack_is_low()) [[unlikely]]
    return too_deep(shell);
  const size_t substitutions = shell.substitution_fds.size();
  Progress progress(&command);
  while (const Command* next = progress.last) {
    if (shell.light_subshell) (void)shell.light_subshell->spend(1);
    if (shell.is_abandoned()) [[unlikely]]
      break;
    // Every kind of command has its scratch memory from here to its end.
    const Arena::Scope scratch(shell.scratch);
    shell.line = next->line;
    if (shell.options.noexec && !shell.options.interactive) [[unlikely]] {
      progress = Outcome(shell.last_status);
    } else if (next->kind == CommandKind::kSimple) {
      const auto& simple = next->as<SimpleCommand>();
      progress = checked(shell, recorder() ? recorder()->run(simple, position)
                                           : run_simple_command(shell, simple, position));
    } else if (next->redirections && next->kind != CommandKind::kSubshell) {
      progress = run_redirected(shell, *next, position);
    } else {
      progress = run_compound(shell, *next, position);
    }
  }
  Outcome outcome = progress.outcome;
  shell.expander.trim();
  if (shell.substitution_fds.size() > substitutions) [[unlikely]]
    close_substitutions(shell, substitutions);
  if (shell.is_abandoned()) [[unlikely]]
    outcome = shell.settle(Abandonment::kJump);
  if (sys::any_signal_pending()) [[unlikely]]
    outcome = run_pending_traps(shell, outcome);
  shell.last_status = outcome.status;
  return outcome;
}

}  // namespace simi
