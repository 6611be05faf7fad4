#include "shell/exec/own_process.h"

#include "shell/base/text.h"
#include "shell/exec/recorder.h"
#include "shell/exec/shell.h"

namespace simi {

JobTable& OwnProcess::jobs() { return shell_.jobs; }

Commands& OwnProcess::commands() { return shell_.commands; }

// XCU 2.15, trap: a signal that was ignored on entry is listed as ignored.
Result<const char*> OwnProcess::listed_trap(int condition) const {
  const Result<bool> is_ignored = Traps::is_signal(condition) ? sys::was_ignored_on_entry(condition) : false;
  SIMI_TRY(is_ignored);
  if (*is_ignored) return "";
  const std::string* action = shell_.traps.listed_action(condition);
  return action ? action->c_str() : nullptr;
}

Result<> OwnProcess::set_trap(int condition, const CString* action) {
  return simi::set_trap(shell_, condition, action);
}

Result<> OwnProcess::send_signal(int pid, int signal) {
  SIMI_TRY(shell_.is_under_way());
  if (recorder() && signal != 0) recorder()->note_place();
  return sys::send_signal(pid, signal);
}

Result<> OwnProcess::check_directory(std::string_view path) {
  sys::FileStatus status;
  return sys::get_status(join({path, "/"}).c_str(), status);
}

Result<> OwnProcess::change_directory(CString path) {
  SIMI_TRY(sys::change_directory(path.c_str()));
  shell_.commands.forget_relative_locations();
  return {};
}

std::string OwnProcess::set_logical_directory(std::string directory) {
  shell_.working_directory().swap(directory);
  return directory;
}

mode_t OwnProcess::set_mode_mask(mode_t mask) { return sys::set_mode_mask(mask); }

Result<sys::Limit> OwnProcess::get_limit(int resource) { return sys::get_limit(resource); }

Result<> OwnProcess::set_limit(int resource, const sys::Limit& limit) {
  return sys::set_limit(resource, limit);
}

Result<sys::ProcessorTime> OwnProcess::processor_time(bool of_children) {
  return sys::processor_time(of_children);
}

Result<> OwnProcess::change_input_modes(sys::InputModes& modes, int fd, bool hides, bool is_immediate) {
  return modes.change(fd, hides, is_immediate);
}

void OwnProcess::restore_options_on_return() {
  // In the EXIT trap no function is left to return.
  if (shell_.options_to_restore && !*shell_.options_to_restore) *shell_.options_to_restore = shell_.options;
}

int OwnProcess::replace(const Utility& utility) {
  shell_.jobs.set_control(false, false);
  const int status = replace_process(shell_, utility);
  if (!shell_.is_interactive()) note_failure(shell_, Failure::Cause::kFailedExec, status);
  (void)shell_.gateway.apply_options();
  return status;
}

}  // namespace simi
