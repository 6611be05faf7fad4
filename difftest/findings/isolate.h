// From one diverging case to the smallest case that shows the same, and that can stand in a file of its own.
#pragma once

#include <optional>
#include <string>

#include "difftest/shrink/divergence.h"

namespace simi::difftest {

struct Isolated {
  std::string body;  // The script, without the lines that open a case file.
  Case test;
  Comparison comparison;  // Of all shells on it.
  bool is_minimal = true;
};

// Nothing if the case no longer diverges once it is a script of its own. May throw Interrupted.
std::optional<Isolated> isolate(Worker& worker, const Case& test, const Parties& parties, Deadline deadline);

// Whether the case has commands with this trait, and the two shells agree without them.
bool vanishes_without(Worker& worker, const Case& test, const Parties& parties, const std::string& trait);

}  // namespace simi::difftest
