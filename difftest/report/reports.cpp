#include "difftest/report/reports.h"

#include <fmt/core.h>

#include <stdexcept>

namespace simi::difftest {

Reports::Reports(const RunInfo& run, const ReportOptions& options)
    : run_(run), min_coverage_(options.min_coverage) {
  const int on_stdout =
      (options.json == "-") + (options.junit == "-") + (options.html == "-") + (options.coverage == "-");
  if (on_stdout > 1) throw std::runtime_error("only one report can go to standard output");
  if (options.needs_coverage() && run.measured.empty())
    throw std::runtime_error(
        "coverage is measured by simi, in a sandbox, and no candidate of this run counts its lines");
  if (!options.coverage.empty()) reports_.push_back(lcov_report(options.coverage));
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

int Reports::finish(Coverage coverage, std::optional<Findings> findings) {
  summary_.findings = std::move(findings);
  summary_.coverage = std::move(coverage);
  if (const Share share = summary_.coverage.total(); min_coverage_ && share.percent() < *min_coverage_)
    summary_.shortfalls.push_back(
        fmt::format("{} ran, and --min-coverage is {}", share.describe(), *min_coverage_));
  // One shard may well have nothing conclusive.
  if (run_.shards == 1 && summary_.skipped == summary_.cases)
    summary_.shortfalls.emplace_back("every case was skipped");
  for (std::size_t candidate = 0; run_.strict && run_.shards == 1 && candidate < run_.candidates.size();
       ++candidate) {
    if (!summary_.is_conclusive(candidate))
      summary_.shortfalls.push_back("nothing conclusive was seen of " + run_.candidates[candidate].name);
  }
  summary_.failed |= !summary_.shortfalls.empty();
  for (const auto& report : reports_) report->finish(summary_);
  return summary_.failed ? 1 : 0;
}

}  // namespace simi::difftest
