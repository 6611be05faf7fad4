#include "shell/interactive/prompting_source.h"

#include <cerrno>
#include <cstring>

#include "shell/base/text.h"
#include "shell/interactive/history_builtins.h"
#include "shell/interactive/prompt.h"
#include "shell/sys/record_reader.h"

namespace simi::interactive {

Result<std::string_view> PromptingSource::next_line(bool continues_command) {
  if (unread_.empty()) {
    typed_.clear();
    SIMI_TRY(read_typed_line(continues_command));
    unread_ = typed_.view();
    command_.append(unread_);
  }
  const char* const start = unread_.data();
  take_until(unread_, '\n');
  const std::string_view line(start, unread_.data() - start);
  if (shell_.options.verbose) write(line);
  return line;
}

void PromptingSource::finish_command() {
  log_.record(command_.view());
  command_.clear();
}

Result<> PromptingSource::read_typed_line(bool continues_command) {
  log_.follow_variables();
  Text prompt;
  append_prompt(prompt, shell_, continues_command, log_.history.end());
  if (sys::is_terminal(2) && modes_.enter()) {
    const bool is_dumb = std::strcmp(variable("TERM"), "dumb") == 0;
    const Reading reading =
        editor_.read_line(prompt.c_str(), {shell_.options.vi, is_dumb, continues_command});
    modes_.leave();
    if (reading == Reading::kInterrupted) {
      sys::mark_pending(SIGINT);
      return Error{EINTR};
    }
    if (reading == Reading::kLine) {
      typed_.append(editor_.line());
      typed_.append("\n");
    }
    return {};
  }
  write(prompt.view());
  while (!is_interrupted(false)) {
    const Result<bool> read = sys::read_record(0, '\n', typed_);
    if (read || read.error().code != EINTR) return {};  // A terminal that fails has ended.
  }
  return Error{EINTR};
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
  if (is_editing) modes_.leave();
  const Outcome outcome = run_pending_traps(shell_, shell_.last_status);
  if (outcome.jump == Jump::kExit) shell_.exit(outcome.status);
  if (is_editing) modes_.enter();
  return outcome.jump == Jump::kInterrupt;
}

int PromptingSource::read_byte(int timeout_ms) {
  while (!is_interrupted(true)) {
    const Result<bool> is_ready = sys::wait_until_readable(0, timeout_ms);
    if (!is_ready && is_ready.error().code == EINTR) continue;
    Buffer byte;
    if (!*is_ready || !sys::read_some(0, byte, 1) || byte.empty()) return kNoInput;
    return static_cast<unsigned char>(*byte.data());
  }
  return control('C');
}

void PromptingSource::write(std::string_view text) { (void)sys::write_all(2, text); }

void PromptingSource::offer_commands(Matches& matches) {
  offer_builtins(matches);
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

const char* PromptingSource::variable(std::string_view name) {
  const char* const value = shell_.variables.value_of(name).data();
  return value ? value : "";
}

}  // namespace simi::interactive
