#include "difftest/report/reports.h"

#include <stdexcept>

namespace simi::difftest {

Reports::Reports(const RunInfo& run, const ReportOptions& options) {
  const int on_stdout = (options.json == "-") + (options.junit == "-") + (options.html == "-");
  if (on_stdout > 1) throw std::runtime_error("only one report can go to standard output");
  if (!options.json.empty()) reports_.push_back(json_report(run, options.json));
  if (!options.junit.empty()) reports_.push_back(junit_report(run, options.junit));
  if (!options.html.empty()) reports_.push_back(html_report(run, options.html));
  if (on_stdout == 0) reports_.push_back(text_report(run, options.verbose));
  summary_.tallies.resize(run.candidates.size());
}

void Reports::add(const CaseRecord& record) {
  summary_.add(record);
  for (const auto& report : reports_) report->add(record);
}

int Reports::finish() {
  for (const auto& report : reports_) report->finish(summary_);
  return summary_.failed ? 1 : 0;
}

}  // namespace simi::difftest
