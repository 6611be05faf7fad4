#include "shell/exec/trace.h"

#include "shell/base/text.h"
#include "shell/exec/stand_in.h"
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

int Trace::descriptor(Shell& shell) {
  return shell.expands_prompt ? -1 : parse_count(shell.variables.value_of("BASH_XTRACEFD")).value_or(2);
}

void Trace::write(std::string_view line) const {
  const std::string text = join({expand_prompt(shell_, shell_.variables.value_of("PS4")), line, "\n"});
  // The trace of the utilities must not change which of them are done in the shell, as a process would.
  if (shell_.traces_utilities && shell_.light_subshell && !shell_.is_abandoned()) {
    const Stream stream = shell_.deferred.find(fd_, &redirections_);
    if (stream.can_absorb(text.size(), true)) return stream.absorb(text);
    if (stream.fd() >= 0) return (void)sys::write_all(stream.fd(), text);
  }
  // Only in a process of its own are a subshell's earlier descriptors at hand.
  if (!shell_.take_process()) return;
  // A trap that runs meanwhile may give the saved descriptor another number.
  for (std::string_view rest = text; !rest.empty() && !sys::PrivateFd::is_private(fd_);) {
    if (!shell_.gateway.write_some(redirections_.original(fd_), rest)) break;
  }
}

void Trace::command(const SimpleCommand& command, Arguments fields) const {
  std::string line;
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
  write(line);
}

void Trace::remark(Pieces words) const { write(visible(join({"# ", join(words)}))); }

void Trace::remark_if_utilities_are_off() const {
  const Result<Surroundings> usable = shell_.utilities->study_surroundings(shell_);
  if (usable || shell_.why_utilities_are_off() == usable.error().message()) return;
  shell_.why_utilities_are_off() = usable.error().message();
  remark({"all utilities are left to their programs: ", usable.error().message()});
}

void trace_if_utilities_are_off(Shell& shell) {
  const Redirections none(shell);
  if (const Trace trace(shell, none); trace.is_on()) trace.remark_if_utilities_are_off();
}

}  // namespace simi
