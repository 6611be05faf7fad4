// Runs cases with real children and holds the evidence that they leave against what was expected.
#pragma once

#include <filesystem>
#include <span>

#include "observer/campaign/cases.h"

namespace simi::observer {

// `program` is simi-observer, which plays the children. Prints a line a case and a tally, and returns the
// exit status: 0, 1 after a discrepancy, or 2 if the instrument failed. Throws if it cannot even begin.
[[nodiscard]] int run_campaign(const std::filesystem::path& folder, std::span<const Case> cases,
                               const std::filesystem::path& program);

}  // namespace simi::observer
