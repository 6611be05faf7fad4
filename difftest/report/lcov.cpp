// The coverage as a tracefile of lcov, which genhtml, editors and CI services read.
#include <filesystem>

#include "difftest/report/output.h"
#include "difftest/report/reports.h"
#include "recorder/coverage.h"

namespace simi::difftest {
namespace {

class LcovReport : public Report {
 public:
  explicit LcovReport(const std::string& path) : destination_(path) {}

  void add(const CaseRecord& /*record*/) override {}

  void finish(const Summary& summary) override {
    Spool body;
    for (const auto& [name, script] : summary.coverage.scripts()) {
      // genhtml stops at a record whose file it cannot open.
      if (!script.is_file) continue;
      body.write(recorder::lcov_record(std::filesystem::absolute(name.path), script.counts));
    }
    destination_.publish("", body, "");
  }

 private:
  Destination destination_;
};

}  // namespace

std::unique_ptr<Report> lcov_report(const std::string& path) { return std::make_unique<LcovReport>(path); }

}  // namespace simi::difftest
