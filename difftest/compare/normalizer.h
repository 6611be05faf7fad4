// Normalising rules: rewrite what may differ without meaning anything, such as a time or a process id.
#pragma once

#include <vector>

#include "difftest/cases/pattern.h"
#include "difftest/sandbox/observation.h"

namespace simi::difftest {

class Normalizer {
 public:
  explicit Normalizer(const std::vector<NormalizingRule>& rules);

  // Applies the rules, in order, to both outputs and to the tree's names, contents and link targets.
  void apply(Observation& seen) const;

 private:
  void apply(std::string& text) const;

  std::vector<Pattern> patterns_;
};

// Takes out of the tree each file and folder whose own name fits one of these shell patterns.
void drop_names(const std::vector<std::string>& patterns, Tree& tree);

}  // namespace simi::difftest
