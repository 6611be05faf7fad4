// Reads the JSON reports of a run's shards back, as one run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "difftest/report/output.h"
#include "difftest/report/record.h"

namespace simi::difftest {

class Shards {
 public:
  // Throws unless the files are all the shards of the same run, each whole and each once.
  explicit Shards(const std::vector<std::string>& files);

  [[nodiscard]] const RunInfo& run() const { return run_; }
  [[nodiscard]] const Coverage& coverage() const { return coverage_; }
  [[nodiscard]] const std::optional<Findings>& findings() const { return findings_; }

  // In the order of a run without shards.
  void for_each(const std::function<void(const CaseRecord&)>& visit) const;

 private:
  struct Place {
    std::size_t index;
    std::size_t offset;
    std::size_t length;
  };

  RunInfo read(const std::string& file);

  RunInfo run_;
  Coverage coverage_;
  std::optional<Findings> findings_;
  Spool records_;
  std::vector<Place> places_;
};

}  // namespace simi::difftest
