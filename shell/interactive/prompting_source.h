// The lines that a person types, each after a prompt, and through the line editor if they come from a
// terminal.
#pragma once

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
  bool is_interrupted(bool is_editing);

  int read_byte(int timeout_ms) override;
  void write(std::string_view text) override;
  WindowSize size() override { return sys::window_size(); }

  void offer_commands(Matches& matches) override;
  void offer_variables(Matches& matches) override;
  const char* variable(std::string_view name) override;

  Shell& shell_;
  CommandLog& log_;
  LineEditor editor_;
  sys::EditingModes modes_;
  Buffer typed_;
  std::string_view unread_;  // The end of typed_.
  Text command_;
};

}  // namespace simi::interactive
