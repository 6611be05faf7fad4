#include "shell/exec/source_runner.h"

#include <algorithm>
#include <memory>

#include "shell/exec/command.h"

namespace simi {

std::optional<Outcome> run_parsed(Shell& shell, const Parser& parser, Tree& tree, const Command* command,
                                  Position position) {
  if (const SyntaxWarning& warning = parser.warning(); warning.line > 0) {
    shell.line = warning.line;
    shell.report({"warning: ", warning.message});
  }
  if (const std::optional<SyntaxError>& failure = parser.error()) {
    shell.line = failure->line;
    return shell.fail(error(failure->message));
  }
  if (!command) return std::nullopt;
  const ScopedValue in_tree(shell.tree, &tree);
  return run_command(shell, *command, parser.is_exhausted() ? position : Position::kInner);
}

Outcome run_source(Shell& shell, Source& source, uint32_t first_line, Position position) {
  const ScopedValue line(shell.line, shell.line);
  // On the heap, since `eval` recurs through here.
  const auto parser = std::make_unique<Parser>(source, shell.variables.names(), &shell, first_line);
  Outcome outcome;
  while (!outcome.jumps() && !shell.is_abandoned() && !parser->is_exhausted()) {
    const TreeRef tree;
    const Command* const command = parser->parse_complete_command(*tree, shell.options.monitor);
    outcome = run_parsed(shell, *parser, *tree, command, position).value_or(outcome);
  }
  return outcome;
}

Outcome run_string(Shell& shell, std::string_view text, Position position) {
  StringSource source(text);
  if (shell.tree) source.origin = shell.tree->place_of(shell.line);
  return run_source(shell, source, std::max(shell.line, 1U), position);
}

Outcome run_dot_script(Shell& shell, ScriptSource& source, std::string_view name) {
  const Frame frame(shell.frame, shell.line_in_file(), {}, source.origin.file);
  const ScopedValue source_name(shell.source_name, name);
  const ScopedIncrement depth(shell.call_depth);
  // In ash, -e works in a dot script even where a condition runs it.
  const ScopedValue errexit(shell.errexit_ignore_depth, shell.options.posix ? shell.errexit_ignore_depth : 0);
  const Outcome outcome = run_source(shell, source, 1, Position::kInner);
  return outcome.jump == Jump::kReturn ? outcome.status : outcome;
}

}  // namespace simi
