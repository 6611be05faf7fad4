// Brings a boot's console and files into line with the control's first, as far as the control's other boots
// show that a difference means nothing.
#pragma once

#include <map>
#include <set>
#include <string>

#include "difftest/boot/variation.h"
#include "difftest/sandbox/observation.h"

namespace simi::difftest {

// What is compared of one boot.
struct BootState {
  Observation seen;
  Lines names;  // Those of the tree, in the order in which they were made.
  std::string side_by_side_output;
  std::set<std::string> side_by_side_files;
};

class Alignment {
 public:
  explicit Alignment(const BootState& first);

  void learn(const BootState& again);
  [[nodiscard]] Observation aligned(const BootState& state) const;

 private:
  // A file that is no text has no words. If it varies, only its size is compared, unless that varies too.
  struct Content {
    Variation lines;
    bool is_binary = false;
    bool has_steady_size = true;
  };

  // Each name of `state` with that which it stands for.
  [[nodiscard]] std::map<std::string, std::string> renaming(const BootState& state) const;

  const BootState& first_;
  Variation output_;
  Variation names_;
  std::map<std::string, Content> contents_;  // Of the files that vary, or are written side by side.
};

}  // namespace simi::difftest
