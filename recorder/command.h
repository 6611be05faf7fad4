// Runs other programs: the command of `simi-trace -- COMMAND...`, and the one that unpacks an image.
#pragma once

#include <string>
#include <vector>

#include "recorder/record.h"

namespace simi::recorder {

enum class Output : std::uint8_t { kShown, kDropped };

// Returns the R record that a shell would write at the command's end. A signal that asks for an end is the
// command's to act on, so that one that hangs can be interrupted and still be reported. Throws
// std::system_error if it cannot be started.
Record run_command(std::vector<std::string> command, Output output);

}  // namespace simi::recorder
