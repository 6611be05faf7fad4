// Sorts the places in which two shells differ by what their noise makes of each.
#pragma once

#include <set>
#include <string>

#include "difftest/cases/case.h"
#include "difftest/compare/noise.h"

namespace simi::difftest {

// The places in which two runs differ.
struct Mismatch {
  bool status = false;
  bool output = false;
  std::set<std::string> names;  // In the tree.

  [[nodiscard]] bool empty() const { return !status && !output && names.empty(); }
};

struct Side {
  const Observation& first;
  const Noise& noise;
};

struct Sorting {
  // The first runs, with a mark in place of each noisy line where they differ.
  Observation reference;
  Observation seen;
  Mismatch confirmed;
  Mismatch unstable;
  bool is_open = false;  // The control's noise may hide a difference in status, or in the number of files.
};

Sorting sort_mismatch(const Mismatch& mismatch, Side control, Side candidate, const Ignored& ignores);

}  // namespace simi::difftest
