// What a case finds when it starts: the same files, programs and environment under every shell.
#pragma once

#include "difftest/cases/case.h"
#include "difftest/sandbox/job.h"
#include "difftest/sandbox/stage.h"

namespace simi::difftest {

struct Placement {
  const Stage& stage;
  std::size_t shell;
  std::string scratch;
};

// Both throw if the case asks for what cannot be given.
World make_world(const Case& test, const Placement& placement);
Job make_job(const Case& test, const Placement& placement);  // Without its world and its timeout.

}  // namespace simi::difftest
