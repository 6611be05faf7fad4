// The command line and the reports of liveness-check.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "command_line/command_line.h"
#include "liveness/check/baseline.h"
#include "liveness/check/files.h"

namespace simi::liveness {
namespace {

constexpr int kStatusFindings = 1;
constexpr int kStatusFailed = 2;
constexpr int kReportVersion = 1;

constexpr const char* kUsage =
    R"(Usage: liveness-check [--baseline FILE [--write-baseline]] [--format text|json] [PATH...]

Finds the places where a shell script can wait for ever or lose track of a process:
  unbounded-network   curl without --max-time, -m or --connect-timeout;
                      wget without -T or --timeout
  unsupervised-spawn  a background command with no use of $! and no wait in the
                      next six commands

A PATH is a script, or a folder to search for scripts (by .sh or by #!). With none,
every script that git tracks is checked.

Status: 0 if clean; 1 on findings; 2 if a file went unchecked or the check failed.
)";

struct Arguments {
  std::optional<Baseline> baseline;
  bool write_baseline = false;
  std::string format = "text";
  std::vector<std::string> paths;
};

Arguments parse(const std::vector<std::string>& words) {
  using Value = const std::string&;
  Arguments arguments;
  arguments.paths = command_line::parse(
      words, {.usage = kUsage,
              .options = {{"baseline", "FILE", "accept the findings that FILE lists as path:class",
                           [&](Value value) { arguments.baseline.emplace(value); }},
                          {"write-baseline", "", "first write the present findings to that FILE",
                           [&](Value) { arguments.write_baseline = true; }},
                          {"format", "FORMAT", "text (path:line:col: class: message), the default, or json",
                           [&](Value value) { arguments.format = value; }},
                          command_line::version_option("liveness-check")},
              .older_names = {"baseline", "format", "version", "write-baseline"}});
  if (arguments.format != "text" && arguments.format != "json") {
    throw std::runtime_error(fmt::format("--format is text or json, not '{}'", arguments.format));
  }
  if (arguments.write_baseline && !arguments.baseline) {
    throw std::runtime_error("name the file to write: --baseline FILE --write-baseline");
  }
  return arguments;
}

void print_text(const Survey& survey, std::size_t known, std::size_t unchecked) {
  for (const Finding& finding : survey.findings) {
    fmt::print("{}:{}:{}: {}: {}\n", printable(finding.path), finding.line, finding.column, finding.kind,
               printable(finding.message));
  }
  std::fflush(stdout);
  fmt::print(stderr, "liveness-check: {} checked, {} unchecked; findings: {} new, {} in the baseline\n",
             survey.checked.size(), unchecked, survey.findings.size() - unchecked, known);
}

void print_json(const Survey& survey, std::size_t known) {
  using Json = nlohmann::ordered_json;
  Json report = {{"version", kReportVersion}, {"checked", survey.checked.size()},
                 {"baselined", known},        {"findings", Json::array()},
                 {"stale", Json::array()},    {"unchecked", Json::array()}};
  for (const Finding& finding : survey.findings) {
    const char* list = finding.kind == kUnchecked       ? "unchecked"
                       : finding.kind == kStaleBaseline ? "stale"
                                                        : "findings";
    report[list].push_back({{"path", finding.path},
                            {"line", finding.line},
                            {"column", finding.column},
                            {"class", finding.kind},
                            {"message", finding.message}});
  }
  fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
}

int run(Arguments arguments) {
  std::optional<Baseline>& baseline = arguments.baseline;
  // Also before writing: a file that is not a baseline is never written over.
  if (baseline && (baseline->exists() || !arguments.write_baseline)) baseline->read();
  Survey survey = arguments.paths.empty() ? check_repository() : check_paths(arguments.paths);
  if (baseline && arguments.write_baseline) baseline->write(survey);
  const std::size_t known = baseline ? baseline->apply(survey) : 0;

  const std::size_t unchecked = std::ranges::count(survey.findings, kUnchecked, &Finding::kind);
  if (arguments.format == "json") {
    print_json(survey, known);
  } else {
    print_text(survey, known, unchecked);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::runtime_error("cannot write the report");
  if (unchecked > 0) return kStatusFailed;
  return survey.findings.empty() ? 0 : kStatusFindings;
}

}  // namespace
}  // namespace simi::liveness

int main(int argc, char** argv) {
  try {
    return simi::liveness::run(simi::liveness::parse({argv + 1, argv + argc}));
  } catch (const simi::command_line::UsageError& error) {
    std::fprintf(stderr, "liveness-check: %s; see liveness-check --help\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "liveness-check: %s\n", error.what());
  }
  return simi::liveness::kStatusFailed;
}
