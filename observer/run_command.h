// `simi-observer run`: supervises a user's command, passes on its output and status, and says what it found.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "liveness/wait.h"

namespace simi::observer {

// The statuses of timeout(1).
inline constexpr int kStatusTimedOut = 124;
inline constexpr int kStatusRunFailed = 125;
inline constexpr int kStatusCannotExecute = 126;
inline constexpr int kStatusNotFound = 127;

[[nodiscard]] int run_command(std::vector<std::string> argv, liveness::Timeout timeout,
                              const std::optional<std::string>& evidence_folder);

}  // namespace simi::observer
