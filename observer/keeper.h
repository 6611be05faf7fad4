// The keeper: a forked process that starts one child, adopts all its orphans, and ends them.
//
// Being a subreaper is a property of a whole process, so the supervisor cannot be one itself: with several
// children at once it could not tell whose orphan it had adopted.
//
// The two talk in packets of one int. The keeper sends the result of SpawnPlan::spawn and, later, the child's
// wait status. It receives signal numbers to pass on. At the end of that input, which the supervisor's death
// also brings, it kills every descendant, and exits with 0 once none is left.
#pragma once

#include "observer/spawn_plan.h"

namespace simi::observer {

// Call it straight after fork, with every signal blocked.
[[noreturn]] void run_keeper(const SpawnPlan& plan, int socket);

}  // namespace simi::observer
