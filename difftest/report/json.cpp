// The JSON report, written for a run and read back for `merge`.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "difftest/cases/text.h"
#include "difftest/report/reports.h"
#include "difftest/report/shards.h"
#include "observer/fd.h"

namespace simi::difftest {

using nlohmann::json;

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
void to_json(json& object, const ShellLabel& shell) {
  object = {
      {"name", shell.name}, {"command", shell.command}, {"version", shell.version}, {"sha256", shell.sha256}};
}

void from_json(const json& object, ShellLabel& shell) {
  shell = {object.at("name"), object.at("command"), object.value("version", ""), object.value("sha256", "")};
}

void to_json(json& object, const RunInfo& run) {
  object = {{"control", run.control}, {"candidates", run.candidates},
            {"shard", run.shard},     {"shards", run.shards},
            {"total", run.total},     {"selection", run.selection},
            {"strict", run.strict},   {"measured", run.measured},
            {"notes", run.notes},     {"subject", run.subject},
            {"date", run.date},       {"left_out", run.left_out},
            {"options", run.options}};
  if (run.votes) object["votes"] = true;
}

void from_json(const json& object, RunInfo& run) {
  run = {object.at("control"), object.at("candidates"), object.at("shard"), object.at("shards"),
         object.at("total"), object.at("selection"),
         // In a report without `options`, it asks only for one conclusive case, as every run does.
         object.value("strict", false) && object.contains("options"), object.value("measured", ""),
         object.value("notes", std::vector<std::string>()), object.value("votes", false)};
  run.subject = object.value("subject", "");
  run.date = object.value("date", "");
  run.left_out = object.value("left_out", run.left_out);
  run.options = object.value("options", run.options);
}

void to_json(json& object, const BootMeasures& measures) {
  object = {{"raw_bytes", measures.raw_bytes},
            {"packed_bytes", measures.packed_bytes},
            {"processes", measures.processes ? json(*measures.processes) : json()},
            {"seconds", measures.seconds ? json(*measures.seconds) : json()}};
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

Cell read_cell(const json& result, const RunInfo& run) {
  const std::optional<Verdict> verdict = verdict_named(result.at("verdict").get<std::string>());
  if (!verdict) throw std::runtime_error("unknown verdict " + result.at("verdict").dump());
  const json whole = result.value("whole_diffs", json::object());
  Cell cell{{*verdict, result.value("detail", ""), result.value("differences", std::vector<Difference>()),
             result.value("stderr_notice", ""), whole.value("stderr", ""), result.value("inconclusive", "")},
            result.value("known_reason", ""),
            result.value("reproduce", ""),
            run.strict};
  for (Difference& difference : cell.differences) difference.whole = whole.value(difference.column, "");
  return cell;
}

void write_coverage(const Coverage& coverage, Spool& body) {
  const Share total = coverage.total();
  body.write(fmt::format(",\n\"coverage\":{{\"executable\":{},\"run\":{},\"scripts\":[", total.executable,
                         total.run));
  const char* separator = "\n";
  for (const auto& [name, script] : coverage.scripts()) {
    std::string text = json{
        {"path", name.path},
        {"checksum", name.checksum},
        {"is_file", script.is_file},
        {"text",
         script.lines}}.dump();
    // As a tree of values, the counts would take ten times as long.
    text.back() = ',';
    text += "\"lines\":[";
    for (const auto& [line, count] : script.counts)
      text += fmt::format("{}[{},{}]", text.back() == '[' ? "" : ",", line, count);
    body.write(std::exchange(separator, ",\n") + text + "]}");
  }
  body.write("]}");
}

CaseRecord read_record(const json& object, const RunInfo& run) {
  CaseRecord record{object.at("index"), object.at("name"), object.at("parse_only"),
                    object.at("control_status")};
  for (const ShellLabel& shell : run.candidates)
    record.cells.push_back(read_cell(object.at("results").at(shell.name), run));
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
    body_.write("\n]");
    if (summary.findings) body_.write(",\n\"findings\":" + json(*summary.findings).dump());
    if (!summary.shortfalls.empty()) body_.write(",\n\"shortfalls\":" + json(summary.shortfalls).dump());
    if (const auto& measures = run_.measures)
      body_.write(",\n\"measures\":" + json{{"old", measures->front()}, {"new", measures->back()}}.dump());
    if (!run_.measured.empty()) write_coverage(summary.coverage, body_);
    destination_.publish(
        fmt::format(
            "{{\"format\":\"{}\",\"version\":1,\n\"run\":{},\n\"failed\":{},\n\"summary\":{},\n\"cases\":[\n",
            kFormat, json(run_).dump(), summary.failed, totals.dump()),
        body_, "}\n");
  }

 private:
  RunInfo run_;
  Destination destination_;
  Spool body_;
};

// What the shards of one run have in common, in the order in which a difference is best told.
std::vector<std::pair<std::string, json>> identity(const RunInfo& run) {
  json names = {run.control.name};
  for (const ShellLabel& shell : run.candidates) names.push_back(shell.name);
  std::vector<std::pair<std::string, json>> parts = {{"shells", names},
                                                     {"number of shards", run.shards},
                                                     {"cases", {run.total, run.selection}},
                                                     {"--strict", run.strict},
                                                     {"--vote", run.votes},
                                                     {"seeking of findings", run.seeks_findings},
                                                     {"measuring of coverage", run.measured}};
  parts.insert(parts.end(), run.options.begin(), run.options.end());
  return parts;
}

std::string first_difference(const RunInfo& one, const RunInfo& other) {
  const auto left = identity(one);
  const auto right = identity(other);
  const auto [in_left, in_right] = std::ranges::mismatch(left, right);
  return in_left != left.end() ? in_left->first : in_right != right.end() ? in_right->first : "";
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
      run_.date = std::min(run_.date, run.date);
      if (const std::string what = first_difference(run_, run); !what.empty())
        throw std::runtime_error(fmt::format("not the same {} as in {}", what, files[0]));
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
      coverage_.add({script.at("path"), script.contains("checksum") ? script["checksum"].get<std::string>()
                                                                    : checksum_of(script.at("text").dump())},
                    {script.value("is_file", true), script.at("lines"), script.at("text")});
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
