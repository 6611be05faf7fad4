// Starts a job's shell in its enclosure and watches it and everything that it starts, to the end.
#pragma once

#include "difftest/sandbox/enclosure.h"
#include "difftest/sandbox/job.h"

namespace simi::difftest {

// The calling process adopts the orphans and must have no other children. None is left on return.
// The tree gets only what was written to terminals. Throws if the shell cannot be started.
Observation attend(const Job& job, const Enclosure& enclosure);

}  // namespace simi::difftest
