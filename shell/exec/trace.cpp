#include "shell/exec/trace.h"

#include "shell/base/text.h"
#include "shell/syntax/parser.h"

namespace simi {

std::string expand_prompt(Shell& shell, std::string_view text) {
  std::string original(text);
  if (text.find_first_of("$`\\") == std::string_view::npos) return original;
  const TreeRef tree;
  StringSource source(original);
  Parser parser(source, shell.variables.names(), &shell, shell.line);
  const Word word = parser.parse_expandable_text(*tree);

  const Arena::Scope scope(shell.scratch);
  const ScopedValue in_tree(shell.tree, &*tree);
  const ScopedValue no_trace(shell.options.xtrace, false);
  const ScopedValue in_prompt(shell.expands_prompt, true);
  const ScopedValue status(shell.substitution_status, 0);
  const Result<std::string_view> expanded =
      parser.error() ? error(parser.error()->message) : shell.expander.expand_briefly(word);
  if (expanded) return std::string(*expanded);
  shell.report({expanded.error().message()});
  return original;
}

int trace_descriptor(Shell& shell) {
  return parse_count(shell.variables.value_of("BASH_XTRACEFD")).value_or(2);
}

void trace_remark(Shell& shell, Pieces remark) {
  const std::string line =
      join({expand_prompt(shell, shell.variables.value_of("PS4")), "# ", join(remark), "\n"});
  if (const int fd = trace_descriptor(shell); !sys::PrivateFd::is_private(fd))
    (void)shell.gateway.write(fd, line);
}

void trace_command(Shell& shell, const SimpleCommand& command, Arguments fields, int fd,
                   const Redirections& redirections) {
  std::string line = expand_prompt(shell, shell.variables.value_of("PS4"));
  const char* separator = "";
  for (const Assignment& assignment : command.assignments()) {
    const std::string_view value = assignment.name->slot<Variable>().value();
    line += join({std::exchange(separator, " "), assignment.name->name(), "=",
                  value.empty() ? "" : quoted_if_needed(value)});
  }
  for (const std::string_view field : fields) {
    line += join(
        {std::exchange(separator, " "), is_reserved_word(field) ? quoted(field) : quoted_if_needed(field)});
  }
  line += '\n';
  // A trap that runs meanwhile may give the saved descriptor another number.
  for (std::string_view rest = line; !rest.empty() && !sys::PrivateFd::is_private(fd);) {
    if (!shell.gateway.write_some(redirections.original(fd), rest)) break;
  }
}

}  // namespace simi
