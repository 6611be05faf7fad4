// A whole run over a source of cases: selection, known failures, progress, reports and the exit status.
// `run` and `fuzz` differ only in their sources.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "difftest/cases/source.h"
#include "difftest/cli/options.h"
#include "difftest/compare/lab.h"
#include "difftest/report/report_options.h"

namespace simi::difftest {

struct CampaignOptions {
  LabOptions lab;
  ReportOptions reports;
  std::vector<std::string> filters;
  std::vector<std::string> exclusions;
  std::size_t shard = 1;
  std::size_t shards = 1;
  std::vector<std::pair<std::string, std::string>> known_failures;  // A candidate's name and a path.
  std::vector<std::pair<std::string, std::string>> lists_to_write;  // Likewise.
  bool strict = false;                                              // Every case must be conclusive.
  std::string evidence;
  std::string findings;
  std::optional<std::chrono::milliseconds> budget;  // For shrinking the findings.
  // Take no more cases after half of the budget, or once every candidate has enough divergences.
  bool may_stop_early = false;
};

// On standard error.
void warn(const std::string& text);

// Appends --verbose, --json, --junit, --html, --coverage and --min-coverage.
void add_report_options(std::vector<Option>& options, ReportOptions& reports);

// Appends the options of the lab and of the reports, and --filter, --exclude, --shard, --known-failures,
// --write-known-failures, --evidence, --findings, --budget and --strict.
void add_campaign_options(std::vector<Option>& options, CampaignOptions& campaign);

struct CampaignCases {
  // Called twice, to count the cases and to run them; both streams must be the same.
  std::function<CaseSource()> open;
  // The subcommand and the arguments that yield this one case again, such as {"fuzz", "--seed", "7"}.
  // The options of the lab are put in after the first word.
  std::function<std::vector<std::string>(const Case&)> reproduce;
  // Optional. Lines for the report on what is left out; called when the first stream has ended.
  std::function<std::vector<std::string>()> notes;
  // Optional. Scripts that are no cases, and count for the coverage all the same.
  std::function<CaseSource()> open_others;
  // What is tested, such as "the folder scripts"; called only for a report that says so.
  std::function<std::string()> subject;
  std::map<std::string, std::string> options;  // The subcommand's own, as for RunInfo::options.
};

// Returns the exit status, 0 or 1.
int run_campaign(const CampaignOptions& options, const CampaignCases& cases);

}  // namespace simi::difftest
