#include "shell/interactive/prompting_source.h"

#include "shell/exec/trace.h"
#include "shell/sys/record_reader.h"

namespace simi {

Result<std::string_view> PromptingSource::next_line(bool continues_command) {
  const Result<std::string> prompt =
      expand_prompt(shell_, shell_.variables.value_of(continues_command ? "PS2" : "PS1"));
  (void)sys::write_all(2, *prompt);
  line_.clear();
  SIMI_TRY(sys::read_record(0, '\n', line_));
  if (shell_.options.verbose) (void)sys::write_all(2, line_.view());
  return line_.view();
}

}  // namespace simi
