#include "shell/interactive/prompting_source.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

#include "shell/base/text.h"
#include "shell/interactive/history_builtins.h"
#include "shell/interactive/prompt.h"
#include "shell/sys/process.h"
#include "shell/sys/record_reader.h"

namespace simi::interactive {

Result<std::string_view> PromptingSource::next_line(bool continues_command) {
  if (unread_.empty()) {
    typed_.clear();
    SIMI_TRY(read_typed_line(continues_command));
    unread_ = typed_.view();
    command_ += unread_;
  }
  const char* const start = unread_.data();
  take_until(unread_, '\n');
  const std::string_view line(start, unread_.data() - start);
  if (shell_.options.verbose) write(line);
  return line;
}

void PromptingSource::finish_command() {
  if (!shell_.is_replaced()) log_.record(command_);
  command_.clear();
}

Result<> PromptingSource::read_typed_line(bool continues_command) {
  log_.follow_variables();
  const std::string prompt = make_prompt(shell_, continues_command, log_.history.end());
  SIMI_TRY(shell_.is_under_way());
  if (sys::is_terminal(2) && modes_.enter()) return edit_line(prompt, continues_command);
  write(prompt);
  while (!is_interrupted(false)) {
    const Result<bool> read = sys::read_record(0, '\n', typed_);
    if (read || read.error().code == EBADF) return {};
    if (read.error().code != EINTR) return read.error();
  }
  return Error{EINTR};
}

Result<> PromptingSource::edit_line(std::string_view prompt, bool continues_command) {
  const Reading reading = editor_.read_line(prompt, {shell_.options.vi, variable("TERM") == "dumb",
                                                     continues_command, modes_.special_characters()});
  leave_editing_modes();
  if (reading == Reading::kInterrupted) {
    sys::mark_pending(SIGINT);
    return Error{EINTR};
  }
  if (reading == Reading::kEndOfFile) {
    if (input_.error().code != ETIMEDOUT) return std::exchange(input_, {});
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
void PromptingSource::run_text_editor() {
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

void PromptingSource::leave_editing_modes() {
  if (const Result<> left = modes_.leave(); !left) {
    shell_.report({"cannot restore the terminal's modes: ", left.error().message()});
  }
}

// Runs the traps of other signals at once: a person may not press Enter for hours.
bool PromptingSource::is_interrupted(bool is_editing) {
  if (sys::take_signal(SIGINT)) {
    sys::mark_pending(SIGINT);
    return true;
  }
  // Process 1 reaps orphans here too.
  if (sys::take_child_notice() && shell_.jobs.has_news() && shell_.options.notify && is_editing) {
    editor_.leave_line("\n");
    shell_.jobs.report_changes();
    editor_.refresh();
  }
  if (sys::first_pending_signal() == 0) return false;
  if (is_editing) {
    editor_.bracket_pastes(false);
    leave_editing_modes();
  }
  const Outcome outcome = run_pending_traps(shell_, shell_.last_status);
  if (outcome.jump == Jump::kExit) shell_.end(outcome.status);
  if (shell_.is_replaced()) return true;
  if (is_editing && modes_.enter()) editor_.bracket_pastes(true);
  return outcome.jump == Jump::kInterrupt;
}

int PromptingSource::read_byte(int timeout_ms) {
  const int64_t idle_limit_ms = int64_t{parse_count(variable("TMOUT")).value_or(0)} * 1000;
  const bool logs_out = timeout_ms == kForever && idle_limit_ms > 0;
  // Signals that come meanwhile do not put the end off.
  const int64_t deadline_ms = logs_out ? sys::steady_time() / 1000 + idle_limit_ms : 0;
  while (input_) {
    if (is_interrupted(true)) return kInterrupted;
    if (logs_out) timeout_ms = std::clamp<int64_t>(deadline_ms - sys::steady_time() / 1000, 0, INT_MAX);
    const Result<int> byte = sys::read_typed_byte(timeout_ms);
    if (byte) return *byte == sys::kEndOfInput ? kNoInput : *byte;
    const int code = byte.error().code;
    if (code == ETIMEDOUT && !logs_out) break;
    if (code != EINTR && !(code == ETIMEDOUT && timeout_ms == INT_MAX)) input_ = byte.error();
  }
  return kNoInput;
}

void PromptingSource::write(std::string_view text) { (void)sys::write_all(2, text); }

void PromptingSource::offer_commands(Matches& matches) {
  for (const Builtin& builtin : shell_.builtins) matches.offer(builtin.name);
  for (Symbol* name : shell_.commands.names().sorted()) {
    const CommandEntry& entry = name->slot<CommandEntry>();
    if (entry.function || entry.alias) matches.offer(name->name());
  }
}

void PromptingSource::offer_variables(Matches& matches) {
  for (Symbol* name : shell_.variables.names().sorted()) {
    if (name->slot<Variable>().data) matches.offer(name->name());
  }
}

}  // namespace simi::interactive
