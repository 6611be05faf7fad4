// A limit on the time that matching takes.
#pragma once

#include <cstddef>

#include "shell/base/result.h"

namespace simi::regex {

class Effort {
 public:
  // A step is about one comparison of a character. Beyond the last, the error has the code `when_spent`.
  Effort(size_t steps, int when_spent) : most_(steps), when_spent_(when_spent) {}

  Result<> spend(size_t steps) { return (spent_ += steps) <= most_ ? Result<>() : Error(when_spent_); }

 private:
  size_t spent_ = 0;
  size_t most_;
  int when_spent_;
};

}  // namespace simi::regex
