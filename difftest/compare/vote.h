// The verdicts of all candidates on a case: against the control or, where no shell is trusted, against the
// result that most of them give.
#pragma once

#include <vector>

#include "difftest/compare/judge.h"

namespace simi::difftest {

// `runs` has the control's and then each candidate's; a vote ignores the control's. The result has no
// observations.
Comparison judge_all(const Case& test, std::vector<Runs>& runs, bool votes);

// Moves the first runs into the comparison.
void take_observations(std::vector<Runs>& runs, Comparison& comparison);

}  // namespace simi::difftest
