// Limits the matching in one run of a utility to about the time that starting the real program takes.
#pragma once

#include <cstddef>

#include "shell/utilities/run.h"

namespace simi::utilities {

class Effort {
 public:
  // A step is about one comparison of a character.
  Result<> spend(size_t steps) { return (spent_ += steps) <= kMostSteps ? Result<>() : kForProgram; }

 private:
  static constexpr size_t kMostSteps = 600000;

  size_t spent_ = 0;
};

}  // namespace simi::utilities
