// The JSON report, written for a run and read back for `merge`.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "difftest/cases/text.h"
#include "difftest/report/reports.h"
#include "difftest/report/shards.h"
#include "observer/fd.h"

namespace simi::difftest {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShellLabel, name, command)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShellResult, shell, result, is_suspect)

void to_json(json& object, const FindingGroup& group) {
  object = {{"shell", group.shell},
            {"verdict", group.verdict},
            {"cause", group.cause},
            {"count", group.count()},
            {"script", group.script},
            {"results", group.results},
            {"file", group.file},
            {"cases", group.cases},
            {"presumed_cases", group.presumed_cases},
            {"other_scripts", group.other_scripts}};
}

void from_json(const json& object, FindingGroup& group) {
  group = {object.at("shell"),  object.at("verdict"),        object.at("cause"),
           object.at("script"), object.at("results"),        object.at("file"),
           object.at("cases"),  object.at("presumed_cases"), object.at("other_scripts")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Findings, groups, out_of_time, unsteady)

// Keys that not every report of version 1 has are read with a default.
void to_json(json& object, const RunInfo& run) {
  object = {{"control", run.control}, {"candidates", run.candidates}, {"shard", run.shard},
            {"shards", run.shards},   {"total", run.total},           {"selection", run.selection},
            {"strict", run.strict},   {"measured", run.measured},     {"notes", run.notes}};
  if (run.votes) object["votes"] = true;
}

void from_json(const json& object, RunInfo& run) {
  run = {object.at("control"),
         object.at("candidates"),
         object.at("shard"),
         object.at("shards"),
         object.at("total"),
         object.at("selection"),
         object.value("strict", false),
         object.value("measured", ""),
         object.value("notes", std::vector<std::string>()),
         object.value("votes", false)};
}

void to_json(json& object, const Difference& difference) {
  object = {{"column", difference.column}, {"diff", difference.diff}};
}

void from_json(const json& object, Difference& difference) {
  difference = {object.at("column"), object.at("diff")};
}

namespace {

constexpr std::string_view kFormat = "simi-difftest-report";

json write_record(const CaseRecord& record, const RunInfo& run) {
  json results = json::object();
  for (std::size_t candidate = 0; candidate < record.cells.size(); ++candidate) {
    const Cell& cell = record.cells[candidate];
    json& result = results[run.candidates[candidate].name] = {{"verdict", name_of(cell.verdict)},
                                                              {"fails_run", cell.fails_run()}};
    if (!cell.differences.empty()) result["differences"] = cell.differences;
    for (const Difference& difference : cell.differences) {
      if (!difference.whole.empty()) result["whole_diffs"][difference.column] = difference.whole;
    }
    if (!cell.whole_stderr_notice.empty()) result["whole_diffs"]["stderr"] = cell.whole_stderr_notice;
    for (const auto& [key, text] : {std::pair{"detail", &cell.detail},
                                    {"inconclusive", &cell.inconclusive},
                                    {"stderr_notice", &cell.stderr_notice},
                                    {"known_reason", &cell.known_reason},
                                    {"reproduce", &cell.reproduce}}) {
      if (!text->empty()) result[key] = *text;
    }
  }
  return {{"index", record.index},
          {"name", record.name},
          {"parse_only", record.parse_only},
          {"control_status", record.control_status},
          {"results", std::move(results)}};
}

Cell read_cell(const json& result) {
  const auto verdict = std::ranges::find(kVerdictNames, result.at("verdict").get<std::string>());
  if (verdict == kVerdictNames.end())
    throw std::runtime_error("unknown verdict " + result.at("verdict").dump());
  const json whole = result.value("whole_diffs", json::object());
  Cell cell{{static_cast<Verdict>(verdict - kVerdictNames.begin()), result.value("detail", ""),
             result.value("differences", std::vector<Difference>()), result.value("stderr_notice", ""),
             whole.value("stderr", ""), result.value("inconclusive", "")},
            result.value("known_reason", ""),
            result.value("reproduce", "")};
  for (Difference& difference : cell.differences) difference.whole = whole.value(difference.column, "");
  return cell;
}

json write_coverage(const Coverage& coverage) {
  json scripts = json::array();
  for (const auto& [script, counts] : coverage.scripts())
    scripts.push_back({{"path", script.path}, {"text", script.lines}, {"lines", counts}});
  return {{"run", coverage.total().run},
          {"executable", coverage.total().executable},
          {"scripts", std::move(scripts)}};
}

CaseRecord read_record(const json& object, const RunInfo& run) {
  CaseRecord record{object.at("index"), object.at("name"), object.at("parse_only"),
                    object.at("control_status")};
  for (const ShellLabel& shell : run.candidates)
    record.cells.push_back(read_cell(object.at("results").at(shell.name)));
  return record;
}

class JsonReport : public Report {
 public:
  JsonReport(RunInfo run, const std::string& path) : run_(std::move(run)), destination_(path) {}

  void add(const CaseRecord& record) override {
    body_.write((body_.size() == 0 ? "" : ",\n") + write_record(record, run_).dump());
  }

  void finish(const Summary& summary) override {
    json totals = json::object();
    for (std::size_t candidate = 0; candidate < run_.candidates.size(); ++candidate) {
      for (const auto& [name, count] : summary.tallies[candidate].named_counts(run_)) {
        totals[run_.candidates[candidate].name][std::string(name)] = count;
      }
      totals[run_.candidates[candidate].name]["inconclusive"] = summary.tallies[candidate].inconclusive;
    }
    // A search for findings may stop before its last case.
    if (run_.shards == 1) run_.total = summary.cases;
    std::string tail = "\n]";
    if (summary.findings) tail += ",\n\"findings\":" + json(*summary.findings).dump();
    if (!summary.shortfalls.empty()) tail += ",\n\"shortfalls\":" + json(summary.shortfalls).dump();
    if (!run_.measured.empty()) tail += ",\n\"coverage\":" + write_coverage(summary.coverage).dump();
    destination_.publish(
        fmt::format(
            "{{\"format\":\"{}\",\"version\":1,\n\"run\":{},\n\"failed\":{},\n\"summary\":{},\n\"cases\":[\n",
            kFormat, json(run_).dump(), summary.failed, totals.dump()),
        body_, tail + "}\n");
  }

 private:
  RunInfo run_;
  Destination destination_;
  Spool body_;
};

// Commands are left out: the same shell may lie in different places on different machines.
json identity(const RunInfo& run) {
  json names = {run.control.name};
  for (const ShellLabel& shell : run.candidates) names.push_back(shell.name);
  return {{"shells", names},
          {"number of shards", run.shards},
          {"cases", {run.total, run.selection}},
          {"strictness", run.strict},
          {"seeking of findings", run.seeks_findings},
          {"measuring of coverage", run.measured}};
}

}  // namespace

std::unique_ptr<Report> json_report(const RunInfo& run, const std::string& path) {
  return std::make_unique<JsonReport>(run, path);
}

Shards::Shards(const std::vector<std::string>& files) {
  std::map<std::size_t, std::string> given;
  for (const std::string& file : files) {
    try {
      const RunInfo run = read(file);
      if (given.empty()) run_ = run;
      const json wanted = identity(run_);
      for (const auto& [what, value] : wanted.items()) {
        if (identity(run)[what] != value)
          throw std::runtime_error(fmt::format("not the same {} as in {}", what, files[0]));
      }
      const auto [earlier, is_first] = given.emplace(run.shard, file);
      if (!is_first)
        throw std::runtime_error(
            fmt::format("shard {}/{} is also in {}", run.shard, run.shards, earlier->second));
    } catch (const std::exception& error) {
      throw std::runtime_error(file + ": " + error.what());
    }
  }
  for (std::size_t shard = 1; shard <= run_.shards; ++shard) {
    if (!given.contains(shard))
      throw std::runtime_error(fmt::format("shard {}/{} is missing", shard, run_.shards));
  }
  std::ranges::sort(places_, {}, &Place::index);
  std::size_t next = 0;
  const bool whole = std::ranges::all_of(places_, [&](const Place& place) { return place.index == next++; });
  if (!whole || next != run_.total)
    throw std::runtime_error(fmt::format("the shards do not hold each of the {} cases once", run_.total));
  run_.shard = run_.shards = 1;
}

RunInfo Shards::read(const std::string& file) {
  using Event = json::parse_event_t;
  constexpr int kDeepest = 16;
  std::ifstream stream(file);
  observer::check(stream ? 0 : -1, "cannot read it");
  std::string section;
  // Each case is spooled and dropped as it is parsed, so a report of any size fits in memory.
  const json report = json::parse(stream, [&](int depth, Event event, json& value) {
    if (depth > kDeepest) throw std::runtime_error("not a report of simi-difftest");
    if (depth == 1 && event == Event::key) section = value;
    if (depth == 1 && event == Event::value && section == "version") check_version("report", value.dump());
    if (depth != 2 || event != Event::object_end || section != "cases") return true;
    const std::string text = value.dump();
    places_.push_back({value.at("index"), records_.size(), text.size()});
    records_.write(text);
    return false;
  });
  if (!report.is_object() || report.value("format", "") != kFormat || !report.contains("version")) {
    throw std::runtime_error("not a report of simi-difftest");
  }
  if (report.contains("coverage")) {
    for (const json& script : report["coverage"].at("scripts"))
      coverage_.add({script.at("path"), script.at("text")}, script.at("lines").get<Coverage::Counts>());
  }
  RunInfo run = report.at("run");
  run.seeks_findings = report.contains("findings");
  if (run.seeks_findings)
    (findings_ ? *findings_ : findings_.emplace()).add(report["findings"].get<Findings>());
  return run;
}

void Shards::for_each(const std::function<void(const CaseRecord&)>& visit) const {
  for (const Place& place : places_)
    visit(read_record(json::parse(records_.read(place.offset, place.length)), run_));
}

}  // namespace simi::difftest
