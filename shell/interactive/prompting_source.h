// The lines that a person types, each after a prompt, and through the line editor if they come from a
// terminal.
#pragma once

#include <string>
#include <string_view>

#include "shell/exec/shell.h"
#include "shell/interactive/command_log.h"
#include "shell/interactive/line_editor.h"
#include "shell/syntax/source.h"
#include "shell/sys/terminal.h"

namespace simi::interactive {

class PromptingSource final : public Source, Console, Vocabulary, Pinned {
 public:
  PromptingSource(Shell& shell, CommandLog& log)
      : shell_(shell), log_(log), editor_(*this, log.history, *this) {}

  // An interrupt gives EINTR, and leaves SIGINT pending.
  Result<std::string_view> next_line(bool continues_command) override;

  // Enters in the history what was typed since the last call.
  void finish_command();
  // Drops the further lines of a command that was recalled from the history.
  void discard_unread() { unread_ = {}; }

 private:
  Result<> read_typed_line(bool continues_command);
  Result<> edit_line(std::string_view prompt, bool continues_command);
  void run_text_editor();
  void leave_editing_modes();
  bool is_interrupted(bool is_editing);

  int read_byte(int timeout_ms) override;
  void write(std::string_view text) override;
  WindowSize size() override { return sys::window_size(); }

  void offer_commands(Matches& matches) override;
  void offer_variables(Matches& matches) override;
  std::string_view variable(std::string_view name) override { return shell_.variables.value_of(name); }
  std::string_view alias(std::string_view name) override { return shell_.find_alias(name).value_or(""); }

  Shell& shell_;
  CommandLog& log_;
  LineEditor editor_;
  sys::EditingModes modes_;
  Result<> input_;  // Why the editor's input has ended, if by an error. ETIMEDOUT stands for TMOUT.
  Buffer typed_;
  std::string_view unread_;  // The end of typed_.
  std::string command_;
};

}  // namespace simi::interactive
