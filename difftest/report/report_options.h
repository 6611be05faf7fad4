// Which reports a run writes.
#pragma once

#include <optional>
#include <string>

namespace simi::difftest {

struct ReportOptions {
  bool verbose = false;
  // File names; "-" is standard output, and an empty one means no such report.
  std::string json;
  std::string junit;
  std::string html;
  std::string coverage;
  std::optional<double> min_coverage;  // In percent.

  [[nodiscard]] bool needs_coverage() const { return !coverage.empty() || min_coverage; }
  // Whether a report says what was tested, with hashes that take time to work out.
  [[nodiscard]] bool shows_provenance() const { return !json.empty() || !html.empty(); }

  // Throws if a report cannot be written, or would replace a file that is not an earlier one of its kind.
  void check() const;
};

}  // namespace simi::difftest
