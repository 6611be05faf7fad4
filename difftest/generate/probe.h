// Asks the shells of a lab which of the optional features they have, and its control which rules it breaks.
#pragma once

#include <string>
#include <vector>

#include "difftest/compare/lab.h"

namespace simi::difftest {

struct Lack {
  std::string feature;
  std::string note;  // Such as "left out: $'...', which dash lacks".
};

std::vector<Lack> probe_features(const LabOptions& options);

}  // namespace simi::difftest
