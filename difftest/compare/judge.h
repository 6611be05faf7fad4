// From runs to a verdict, by the two oracles: the control and the case's own expectation.
#pragma once

#include <functional>
#include <optional>

#include "difftest/compare/noise.h"
#include "difftest/compare/result.h"

namespace simi::difftest {

// The runs of one shell on one case. Repeats are made only when asked for, and only what they show is kept.
class Runs {
 public:
  struct Steadiness {
    Noise noise;                      // Between the first run and any repeat.
    std::vector<Difference> example;  // Of that noise.
    std::optional<Observation> failed_repeat;
  };

  Runs(std::string shell, int repeats, std::function<Observation()> observe);
  // Of runs that have been made: the first, and all its repeats.
  Runs(std::string shell, std::vector<Observation> runs);

  [[nodiscard]] const std::string& shell() const { return shell_; }
  [[nodiscard]] Observation& first() { return first_; }
  const Steadiness& steadiness();
  // Adds further repeats to that, as far as a few seconds allow: a line with few values can be steady by
  // luck.
  void look_closer();

 private:
  void repeat();

  std::string shell_;
  int repeats_;
  std::function<Observation()> observe_;
  Observation first_;
  std::optional<Steadiness> steadiness_;
  bool has_looked_closer_ = false;
};

// A run without what is ignored.
Observation as_compared(const Ignored& ignores, Observation seen);

// A pass here is only an agreement; proof.h says what that is worth. One for which noise was set aside has an
// example of it in `differences`.
Judgement judge(const Case& test, Runs& control, Runs& candidate);

}  // namespace simi::difftest
