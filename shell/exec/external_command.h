// Runs utilities that are files (XCU 2.9.1.6).
#pragma once

#include <string_view>

#include "shell/exec/outcome.h"
#include "shell/state/parameters.h"
#include "shell/syntax/tree.h"

namespace simi {

class Shell;

struct Utility {
  CString name;  // What is searched for; the program sees arguments[0].
  Arguments arguments;
  bool uses_default_path;
};

// `command` names the job.
Outcome run_external(Shell& shell, const Utility& utility, const Command& command, Position position);

// Becomes the utility. If it returns, it gives the status and has reported why, or the shell is replaced.
int replace_process(Shell& shell, const Utility& utility);

}  // namespace simi
