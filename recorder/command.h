// Runs the command of `simi-trace -- COMMAND...`.
#pragma once

#include <string>
#include <vector>

namespace simi::recorder {

// Returns its status as a shell gives it. A signal that asks for an end is the command's to act on, so that
// one that hangs can be interrupted and still be reported. Throws std::system_error if it cannot be started.
int run_recorded(std::vector<std::string> command, const std::string& record);

}  // namespace simi::recorder
