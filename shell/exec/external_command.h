// Runs utilities that are files (XCU 2.9.1.6).
#pragma once

#include <string_view>

#include "shell/exec/outcome.h"
#include "shell/exec/shell.h"

namespace simi {

struct Utility {
  std::string_view name;  // What is searched for; the program sees arguments[0].
  Arguments arguments;
  bool uses_default_path;
};

// `command` names the job.
Outcome run_external(Shell& shell, const Utility& utility, const Command& command, Position position);

// Becomes the utility. If it returns, it has reported why, and gives the status.
int replace_process(Shell& shell, const Utility& utility);

}  // namespace simi
