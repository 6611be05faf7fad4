// What a built-in may do only in a shell or subshell that has a process of its own. The one way to get here
// is Gateway::process, which sees to that.
#pragma once

#include <string>
#include <string_view>

#include "shell/exec/external_command.h"
#include "shell/exec/job_table.h"
#include "shell/exec/traps.h"
#include "shell/state/commands.h"
#include "shell/sys/input_modes.h"
#include "shell/sys/resources.h"

namespace simi {

class OwnProcess {
 public:
  explicit OwnProcess(Shell& shell) : shell_(shell) {}

  JobTable& jobs();
  Commands& commands();

  // As `trap` lists it: null for the default.
  [[nodiscard]] Result<const char*> listed_trap(int condition) const;
  // Null gives the default.
  Result<> set_trap(int condition, const CString* action);
  Result<> send_signal(int pid, int signal);

  // The error says why the path leads to no directory.
  Result<> check_directory(std::string_view path);
  Result<> change_directory(CString path);
  // Sets what Gateway::logical_directory gives, and returns what it gave.
  std::string set_logical_directory(std::string directory);

  // Returns the old mask.
  mode_t set_mode_mask(mode_t mask);
  Result<sys::Limit> get_limit(int resource);
  Result<> set_limit(int resource, const sys::Limit& limit);
  Result<sys::ProcessorTime> processor_time(bool of_children);
  Result<> change_input_modes(sys::InputModes& modes, int fd, bool hides, bool is_immediate);

  // As `local -` does.
  void restore_options_on_return();
  // Becomes the utility. If it returns, it has reported why, and gives the status.
  int replace(const Utility& utility);

 private:
  Shell& shell_;
};

}  // namespace simi
