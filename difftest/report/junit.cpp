// The JUnit report: one test for each case and candidate. Exactly those that fail the run fail here.
#include <fmt/core.h>

#include "difftest/report/output.h"
#include "difftest/report/reports.h"

namespace simi::difftest {
namespace {

class JunitReport : public Report {
 public:
  JunitReport(RunInfo run, const std::string& path) : run_(std::move(run)), destination_(path) {}

  void add(const CaseRecord& record) override {
    for (std::size_t candidate = 0; candidate < record.cells.size(); ++candidate) {
      const std::string& name = run_.candidates[candidate].name;
      const Cell& cell = record.cells[candidate];
      body_.write(fmt::format("<testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", escape_markup(name),
                              escape_markup(record.name), cell.is_clean() ? "" : outcome(cell, name)));
    }
  }

  void finish(const Summary& summary) override {
    for (const std::string& shortfall : summary.shortfalls) {
      body_.write(
          fmt::format("<testcase classname=\"simi-difftest\" name=\"the whole run\"><failure "
                      "message=\"{}\"/></testcase>\n",
                      escape_markup(shortfall)));
      ++failures_;
    }
    const std::string counts =
        fmt::format(R"(name="simi-difftest" tests="{}" failures="{}" errors="{}")",
                    summary.cases * run_.candidates.size() + summary.shortfalls.size(), failures_, errors_);
    // The schema of Jenkins's xUnit plugin has `skipped` only for the inner element.
    destination_.publish(
        fmt::format(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n<testsuite {0} skipped=\"{1}\">\n",
            counts, skipped_),
        body_, "</testsuite>\n</testsuites>\n");
  }

 private:
  std::string outcome(const Cell& cell, const std::string& candidate) {
    const bool is_failure = cell.fails_run() && !cell.is_unfinished() && cell.verdict != Verdict::kError;
    ++(is_failure ? failures_ : cell.fails_run() ? errors_ : skipped_);
    return fmt::format("<{0} message=\"{1}\">{2}</{0}>",
                       is_failure         ? "failure"
                       : cell.fails_run() ? "error"
                                          : "skipped",
                       escape_markup(cell.label() + (cell.differences.empty() ? "" : ": ") + cell.columns()),
                       escape_markup(explain(cell, run_.control.name, candidate, true)));
  }

  RunInfo run_;
  Destination destination_;
  Spool body_;
  std::size_t failures_ = 0;
  std::size_t errors_ = 0;
  std::size_t skipped_ = 0;
};

}  // namespace

std::unique_ptr<Report> junit_report(const RunInfo& run, const std::string& path) {
  return std::make_unique<JunitReport>(run, path);
}

}  // namespace simi::difftest
