// The warden: this program started again, as a single-threaded process that makes sandboxes for one worker.
//
// It enters user, network and UTS namespaces once, since a run can leave nothing in them, and says so with an
// empty Observation. Then it answers each Job from a fresh child. A child whose world is read-only stays and
// answers all later jobs itself.
#pragma once

#include <string_view>

namespace simi::difftest {

// The first argument that makes main() call run_warden; the second is one of the other two.
inline constexpr std::string_view kWardenArgument = "--warden";
inline constexpr std::string_view kSandboxed = "sandboxed";
inline constexpr std::string_view kBare = "bare";
inline constexpr int kWardenSocket = 3;

[[noreturn]] void run_warden(bool sandboxed);

}  // namespace simi::difftest
