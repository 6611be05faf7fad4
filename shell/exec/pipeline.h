// Commands that run in subshells: pipelines (XCU 2.9.2), background lists (XCU 2.9.3.1) and `( )`.
#pragma once

#include "shell/exec/outcome.h"
#include "shell/exec/shell.h"
#include "shell/syntax/tree.h"

namespace simi {

// For two stages or more. `!` is the caller's business.
Outcome run_pipeline(Shell& shell, const Pipeline& pipeline);
Outcome run_in_background(Shell& shell, const Background& background);
Outcome run_in_parentheses(Shell& shell, const Group& group, Position position);

// A job that is named after `command`, if anyone could ask for its name.
Job make_job(const Shell& shell, const Command& command);
// Waits for a job in the foreground, and gives its status.
Outcome wait_for_job(Shell& shell, Job& job);

}  // namespace simi
