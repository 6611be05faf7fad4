// The verdicts of all candidates on a case: against the control or, where no shell is trusted, against the
// result that most of them give.
#pragma once

#include <vector>

#include "difftest/compare/judge.h"

namespace simi::difftest {

// `runs` has the control's and then each candidate's; a vote ignores the control's. It takes the first runs
// out of them.
Comparison judge_all(const Case& test, std::vector<Runs>& runs, bool votes);

}  // namespace simi::difftest
