// The coverage as a tracefile of lcov, which genhtml, editors and CI services read.
#include <fmt/core.h>

#include "difftest/report/output.h"
#include "difftest/report/reports.h"

namespace simi::difftest {
namespace {

class LcovReport : public Report {
 public:
  explicit LcovReport(const std::string& path) : destination_(path) {}

  void add(const CaseRecord& /*record*/) override {}

  void finish(const Summary& summary) override {
    Spool body;
    for (const auto& [script, counts] : summary.coverage.scripts()) {
      body.write(fmt::format("TN:\nSF:{}\n", script.path));
      for (const auto& [line, count] : counts) body.write(fmt::format("DA:{},{}\n", line, count));
      body.write(fmt::format("LF:{}\nLH:{}\nend_of_record\n", counts.size(), share_of(counts).run));
    }
    destination_.publish("", body, "");
  }

 private:
  Destination destination_;
};

}  // namespace

std::unique_ptr<Report> lcov_report(const std::string& path) { return std::make_unique<LcovReport>(path); }

}  // namespace simi::difftest
