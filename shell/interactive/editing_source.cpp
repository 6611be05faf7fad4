// Typed lines with what the option `interactive` adds to them: the editor, the history and completion.
#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

#include "shell/base/text.h"
#include "shell/interactive/command_log.h"
#include "shell/interactive/history_builtins.h"
#include "shell/interactive/line_editor.h"
#include "shell/interactive/prompt.h"
#include "shell/interactive/prompting_source.h"
#include "shell/sys/process.h"
#include "shell/sys/terminal.h"

namespace simi::interactive {
namespace {

class EditingSource final : public PromptingSource, Console, Vocabulary {
 public:
  explicit EditingSource(Shell& shell)
      : PromptingSource(shell), log_(shell), editor_(*this, log_.history, *this) {}

 private:
  Result<> read_typed_line(bool continues_command) override;
  void record(std::string_view command) override { log_.record(command); }

  Result<> edit_line(std::string_view prompt, bool continues_command);
  void run_text_editor();
  void leave_editing_modes();
  bool is_editing_interrupted();

  int read_byte(int timeout_ms) override;
  void write(std::string_view text) override { tell(text); }
  WindowSize size() override { return sys::window_size(); }

  void offer_commands(Matches& matches) override;
  void offer_variables(Matches& matches) override;
  std::string_view variable(std::string_view name) override { return shell_.variables.value_of(name); }
  std::string_view alias(std::string_view name) override { return shell_.find_alias(name).value_or(""); }

  CommandLog log_;
  const ScopedValue<CommandLog*> current_{current_log, &log_};
  LineEditor editor_;
  sys::EditingModes modes_;
  Result<> input_;  // Why the editor's input has ended, if by an error. ETIMEDOUT stands for TMOUT.
};

void choose_history_file(Shell& shell) {
  const std::string_view home = shell.variables.value_of("HOME");
  if (home.empty() || shell.variables.value_of("HISTFILE").data() || !sys::is_terminal(0)) return;
  (void)shell.variables.assign("HISTFILE", join({home, "/.ash_history"}));
}

Result<> EditingSource::read_typed_line(bool continues_command) {
  log_.follow_variables();
  const std::string prompt = make_prompt(shell_, continues_command, log_.history.end());
  SIMI_TRY(shell_.is_under_way());
  return sys::is_terminal(2) && modes_.enter() ? edit_line(prompt, continues_command)
                                               : read_plain_line(prompt);
}

Result<> EditingSource::edit_line(std::string_view prompt, bool continues_command) {
  const Reading reading = editor_.read_line(prompt, {shell_.options.vi, variable("TERM") == "dumb",
                                                     continues_command, modes_.special_characters()});
  leave_editing_modes();
  if (reading == Reading::kInterrupted) {
    sys::mark_pending(SIGINT);
    return Error{EINTR};
  }
  if (reading == Reading::kEndOfFile) {
    if (input_.error().code() != ETIMEDOUT) return std::exchange(input_, {});
    write("\atimed out waiting for input: auto-logout\n");
    shell_.end(shell_.last_status);
    return {};
  }
  typed_.append(editor_.line());
  typed_.append("\n");
  if (reading == Reading::kLineForEditor) run_text_editor();
  return shell_.is_under_way();
}

// If the editor fails, nothing is run.
void EditingSource::run_text_editor() {
  std::string_view editor = variable("VISUAL");
  if (editor.empty()) editor = variable("EDITOR");
  if (editor.empty() || shell_.options.posix) editor = "vi";
  const BuiltinResult edited = edit_commands(shell_.gateway, shell_.variables, editor, typed_);
  if (!edited) shell_.report({edited.error().message()});
  if (edited && (*edited).jump == Jump::kExit) shell_.end((*edited).status);
  if (shell_.is_abandoned()) return;
  if (!edited || (*edited).status != 0 || (*edited).jumps()) typed_.clear();
  if (!typed_.view().ends_with('\n')) typed_.append("\n");
  write(typed_.view());
}

void EditingSource::leave_editing_modes() {
  if (const Result<> left = modes_.leave(); !left) {
    shell_.report({"cannot restore the terminal's modes: ", left.error().message()});
  }
}

// Reports and traps must not write into the line that is being edited.
bool EditingSource::is_editing_interrupted() {
  if (is_interrupt_pending()) return true;
  if (has_job_news() && shell_.options.notify) {
    editor_.leave_line("\n");
    shell_.jobs.report_changes();
    editor_.refresh();
  }
  if (sys::first_pending_signal() == 0) return false;
  editor_.bracket_pastes(false);
  leave_editing_modes();
  const bool is_interrupted = traps_interrupt();
  if (!shell_.is_replaced() && modes_.enter()) editor_.bracket_pastes(true);
  return is_interrupted;
}

int EditingSource::read_byte(int timeout_ms) {
  const int64_t idle_limit_ms = int64_t{parse_count(variable("TMOUT")).value_or(0)} * 1000;
  const bool logs_out = timeout_ms == kForever && idle_limit_ms > 0;
  // Signals that come meanwhile do not put the end off.
  const int64_t deadline_ms = logs_out ? sys::steady_time() / 1000 + idle_limit_ms : 0;
  while (input_) {
    if (is_editing_interrupted()) return kInterrupted;
    if (logs_out) timeout_ms = std::clamp<int64_t>(deadline_ms - sys::steady_time() / 1000, 0, INT_MAX);
    const Result<int> byte = sys::read_typed_byte(timeout_ms);
    if (byte) return *byte == sys::kEndOfInput ? kNoInput : *byte;
    const int code = byte.error().code();
    if (code == ETIMEDOUT && !logs_out) break;
    if (code != EINTR && !(code == ETIMEDOUT && timeout_ms == INT_MAX)) input_ = byte.error();
  }
  return kNoInput;
}

void EditingSource::offer_commands(Matches& matches) {
  for (const Builtin& builtin : shell_.builtins()) matches.offer(builtin.name);
  for (Symbol* name : shell_.commands.names().sorted()) {
    const CommandEntry& entry = name->slot<CommandEntry>();
    if (entry.function || entry.alias) matches.offer(name->name());
  }
}

void EditingSource::offer_variables(Matches& matches) {
  for (Symbol* name : shell_.variables.names().sorted()) {
    if (name->slot<Variable>().data) matches.offer(name->name());
  }
}

}  // namespace

std::unique_ptr<PromptingSource> make_prompting_source(Shell& shell) {
  choose_history_file(shell);
  return std::make_unique<EditingSource>(shell);
}

}  // namespace simi::interactive
