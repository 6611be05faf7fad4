// Limits the matching in one run of a utility to about the time that starting the real program takes.
#pragma once

#include <cstddef>

#include "shell/regex/effort.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

class Effort : public regex::Effort {
 public:
  Effort() : regex::Effort(kMostSteps, kForProgram.code()) {}

 private:
  static constexpr size_t kMostSteps = 600000;
};

}  // namespace simi::utilities
