// The reports of a run: text always, and JSON, JUnit, HTML and lcov when asked for.
#pragma once

#include <memory>
#include <vector>

#include "difftest/report/record.h"
#include "difftest/report/report_options.h"
#include "difftest/report/status_line.h"

namespace simi::difftest {

std::unique_ptr<Report> text_report(const RunInfo& run, bool verbose, StatusLine& status);
std::unique_ptr<Report> json_report(const RunInfo& run, const std::string& path);
std::unique_ptr<Report> junit_report(const RunInfo& run, const std::string& path);
std::unique_ptr<Report> html_report(const RunInfo& run, const std::string& path);
std::unique_ptr<Report> lcov_report(const std::string& path);

class Reports {
 public:
  // `options` must have passed their check().
  Reports(const RunInfo& run, const ReportOptions& options);

  void add(const CaseRecord& record);

  // Says how far the run has got, if that is due.
  void show_progress();

  // Returns the exit status of the run.
  int finish(Coverage coverage, std::optional<Findings> findings);

 private:
  RunInfo run_;
  std::optional<double> min_coverage_;
  StatusLine status_;
  std::vector<std::unique_ptr<Report>> reports_;
  Summary summary_;
};

}  // namespace simi::difftest
