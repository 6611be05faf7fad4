// From runs to a verdict, by the two oracles: the control and the case's own expectation.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "difftest/compare/result.h"

namespace simi::difftest {

// The places in which two runs differ.
struct Mismatch {
  bool status = false;
  bool output = false;
  std::set<std::string> names;  // In the tree.

  [[nodiscard]] bool empty() const { return !status && !output && names.empty(); }
  void add(const Mismatch& other);
  void remove(const Mismatch& other);
};

// The runs of one shell on one case. Repeats are made only when asked for, and only what they show is kept.
class Runs {
 public:
  struct Steadiness {
    Mismatch noise;                   // Between the first run and any repeat.
    std::vector<Difference> example;  // Of that noise.
    std::optional<Observation> failed_repeat;
  };

  Runs(std::string shell, int repeats, std::function<Observation()> observe);

  [[nodiscard]] const std::string& shell() const { return shell_; }
  [[nodiscard]] Observation& first() { return first_; }
  const Steadiness& steadiness();

 private:
  std::string shell_;
  int repeats_;
  std::function<Observation()> observe_;
  Observation first_;
  std::optional<Steadiness> steadiness_;
};

// A run without what does not count for this case: the columns that it ignores, and in an image the wording
// of the shell's messages.
Observation as_compared(const Case& test, Observation seen);

Judgement judge(const Case& test, Runs& control, Runs& candidate);

}  // namespace simi::difftest
