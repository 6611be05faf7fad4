#include "shell/interactive/prompting_source.h"

#include <cerrno>

#include "shell/base/text.h"
#include "shell/sys/record_reader.h"

namespace simi::interactive {

void tell(std::string_view text) { (void)sys::write_all(2, text); }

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
  if (shell_.options.verbose) tell(line);
  return line;
}

void PromptingSource::finish_command() {
  if (!shell_.is_replaced()) record(command_);
  command_.clear();
}

Result<> PromptingSource::read_plain_line(std::string_view prompt) {
  tell(prompt);
  while (!is_interrupt_pending()) {
    has_job_news();  // It waits for the next prompt.
    if (sys::first_pending_signal() != 0 && traps_interrupt()) break;
    const Result<bool> read = sys::read_record(0, '\n', typed_);
    if (read || read.error().code() == EBADF) return {};
    if (read.error().code() != EINTR) return read.error();
  }
  return Error{EINTR};
}

bool PromptingSource::is_interrupt_pending() {
  if (!sys::take_signal(SIGINT)) return false;
  sys::mark_pending(SIGINT);
  return true;
}

bool PromptingSource::has_job_news() { return sys::take_child_notice() && shell_.jobs.has_news(); }

bool PromptingSource::traps_interrupt() {
  const Outcome outcome = run_pending_traps(shell_, shell_.last_status);
  if (outcome.jump == Jump::kExit) shell_.end(outcome.status);
  return shell_.is_replaced() || outcome.jump == Jump::kInterrupt;
}

}  // namespace simi::interactive
