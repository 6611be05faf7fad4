#include "shell/exec/shell.h"

#include <cerrno>

#include "shell/base/text.h"
#include "shell/exec/recorder.h"
#include "shell/exec/subshell.h"
#include "shell/sys/process.h"
#include "shell/sys/record_reader.h"

namespace simi {

Shell::Shell(std::span<const Builtin> builtins, const char* const* environment) : ShellState(environment) {
  parts_->builtins = builtins;
  find_working_directory();
  start_with("PWD", working_directory(), true);
  sys::set_read_ahead(shortcuts);
}

// XCU 2.5.3: an inherited PWD is kept if it names this directory, absolutely and without `.` or `..`.
void Shell::find_working_directory() {
  const CString inherited = variables.value_of("PWD");
  bool is_usable = inherited.starts_with('/');
  for (std::string_view rest = inherited; !rest.empty();) {
    const std::string_view component = take_until(rest, '/');
    is_usable = is_usable && component != "." && component != "..";
  }
  if (Result<std::string> physical = sys::working_directory()) working_directory() = std::move(*physical);
  if (!is_usable || inherited == working_directory()) return;
  sys::FileStatus named;
  sys::FileStatus actual;
  if (sys::get_status(inherited.c_str(), named) && sys::get_status(".", actual) &&
      sys::is_same_file(named, actual)) {
    working_directory() = inherited;
  }
}

// References cannot be assigned, so the object is made anew in its place.
void Shell::restore(const Shell& saved) {
  const Abandonment cause = abandonment_;
  const Outcome outcome = abandoned_outcome_;
  std::destroy_at(this);
  std::construct_at(this, saved)->abandon(cause, outcome);
}

void Shell::abandon(Abandonment cause, Outcome outcome) {
  if (cause <= abandonment_) return;
  abandonment_ = cause;
  abandoned_outcome_ = outcome;
}

Result<> Shell::is_under_way() const { return is_abandoned() ? Error{ECANCELED} : Result<>(); }

Outcome Shell::settle(Abandonment last) {
  if (abandonment_ <= last) abandonment_ = Abandonment::kNone;
  return abandoned_outcome_;
}

Result<> Shell::take_process() {
  SIMI_TRY(is_under_way());
  while (light_subshell) SIMI_TRY(light_subshell->outermost().become_process());
  // A here-document that was kept in memory for `read`.
  if (const std::unique_ptr<Step> step = deferred.take_oldest(nullptr)) {
    SIMI_TRY(step->open());
    return step->owner->carry_out(*step);
  }
  return {};
}

[[gnu::noinline]] Outcome Shell::fail(const Error& error, int status) {
  report({error.message()});
  note_failure(*this, Failure::Cause::kError, status);
  return {status, Jump::kError};
}

void Shell::note_background_pid() {
  if (!std::exchange(background_pid_was_read, false)) return;
  if (Job* job = jobs.find(last_background_pid)) job->pid_is_known = true;
}

void Shell::end(Outcome outcome) {
  if (is_abandoned()) outcome = settle(Abandonment::kJump);
  if (outcome.jump != (failure.cause == Failure::Cause::kError ? Jump::kError : Jump::kExit) ||
      is_replaced()) {
    failure = {};
  }
  const Failure cause_of_end = failure;
  // The kernel's panic comes next, and tells nothing of the script.
  if (failure.cause != Failure::Cause::kNone && !in_subshell) (void)sys::write_all(2, visible(last_words()));
  const int status = run_exit_trap(*this, outcome.status);
  if (is_replaced()) return;
  jobs.set_control(false, false);
  failure = cause_of_end;
  if (recorder()) recorder()->note_end(status);
  sys::exit_process(status);
}

}  // namespace simi
