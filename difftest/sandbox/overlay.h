// Overlays, by which a run changes a large tree that is neither copied nor touched. Failures throw.
#pragma once

#include <string>
#include <vector>

#include "difftest/sandbox/observation.h"

namespace simi::difftest {

struct Overlay {
  std::vector<std::string> layers;  // Read-only, the topmost first.
  std::string changes;              // Takes what is written. It is made if it is missing.

  void mount_on(const std::string& target) const;

  // What has been added, changed and removed. A file that was only touched, or written as it was, is not
  // among that.
  [[nodiscard]] Tree read_changes() const;
};

}  // namespace simi::difftest
