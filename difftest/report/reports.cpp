#include "difftest/report/reports.h"

#include <fmt/core.h>

#include <stdexcept>

namespace simi::difftest {

Reports::Reports(const RunInfo& run, const ReportOptions& options)
    : run_(run), min_coverage_(options.min_coverage) {
  const bool is_on_stdout =
      options.json == "-" || options.junit == "-" || options.html == "-" || options.coverage == "-";
  if (options.needs_coverage() && run.measured.empty())
    throw std::runtime_error(
        "coverage is measured by simi, in a sandbox, and no candidate of this run counts its lines");
  if (!options.coverage.empty()) reports_.push_back(lcov_report(options.coverage));
  if (!options.json.empty()) reports_.push_back(json_report(run, options.json));
  if (!options.junit.empty()) reports_.push_back(junit_report(run, options.junit));
  if (!options.html.empty()) reports_.push_back(html_report(run, options.html));
  if (!is_on_stdout) reports_.push_back(text_report(run, options.verbose, status_));
  summary_.tallies.resize(run.candidates.size());
  show_progress();
}

void Reports::add(const CaseRecord& record) {
  summary_.add(record);
  for (const auto& report : reports_) report->add(record);
  show_progress();
}

void Reports::show_progress() {
  constexpr std::size_t kWidth = 30;
  const std::size_t total = (run_.total + run_.shards - run_.shard) / run_.shards;
  if (total == 0 || !status_.is_due()) return;
  const std::size_t done = summary_.cases;
  status_.show(
      status_.is_on_terminal()
          ? fmt::format("[{:<{}}] {}/{}", std::string(kWidth * done / total, '#'), kWidth, done, total)
          : fmt::format("progress: {}/{} cases done", done, total));
}

int Reports::finish(Coverage coverage, std::optional<Findings> findings) {
  status_.clear();
  summary_.findings = std::move(findings);
  summary_.coverage = std::move(coverage);
  if (const Share share = summary_.coverage.total(); min_coverage_ && share.percent() < *min_coverage_)
    summary_.shortfalls.push_back(
        fmt::format("{} ran, and --min-coverage is {}", share.describe(), *min_coverage_));
  // One shard may well have nothing conclusive.
  const bool are_all_skipped = summary_.skipped == summary_.cases;
  if (run_.shards == 1 && are_all_skipped) summary_.shortfalls.emplace_back("every case was skipped");
  for (std::size_t candidate = 0; run_.shards == 1 && candidate < run_.candidates.size(); ++candidate) {
    if (!are_all_skipped && !summary_.is_conclusive(candidate) && summary_.tallies[candidate].faults.empty())
      summary_.shortfalls.push_back("nothing conclusive was seen of " + run_.candidates[candidate].name);
  }
  summary_.failed |= !summary_.shortfalls.empty();
  for (const auto& report : reports_) report->finish(summary_);
  return summary_.failed ? 1 : 0;
}

}  // namespace simi::difftest
