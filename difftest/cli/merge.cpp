// `simi-difftest merge`: joins the JSON reports of a run's shards.
#include "difftest/cli/campaign.h"
#include "difftest/cli/registry.h"
#include "difftest/report/reports.h"
#include "difftest/report/shards.h"

namespace simi::difftest {
namespace {

constexpr const char* kMergeUsage = R"(Usage: simi-difftest merge [OPTION...] REPORT.json...

Joins the --json reports of all the shards of a run, and gives the reports and the exit status that the whole run
would have given. A shard that is missing, repeated, from another run or made with other options is refused.

Example:
  simi-difftest merge --html report.html shard-*.json)";

int merge_main(const std::vector<std::string>& arguments) {
  ReportOptions wanted;
  std::vector<Option> options;
  add_report_options(options, wanted);
  const std::vector<std::string> files = parse_options(arguments, kMergeUsage, options);
  if (files.empty()) throw UsageError("name the JSON reports to merge");
  wanted.check();
  const Shards shards(files);
  Reports reports(shards.run(), wanted);
  shards.for_each([&](const CaseRecord& record) { reports.add(record); });
  return reports.finish(shards.coverage(), shards.findings());
}

const Registered<Subcommand> kMerge({"merge", "join the JSON reports of a run's shards", merge_main});

}  // namespace
}  // namespace simi::difftest
