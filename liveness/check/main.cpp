// The command line and the reports of liveness-check.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <list>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>

#include "command_line/command_line.h"
#include "liveness/check/baseline.h"
#include "liveness/check/files.h"
#include "script_reader/findings.h"

namespace simi::liveness {
namespace {

constexpr int kStatusFindings = 1;
constexpr int kStatusFailed = 2;
constexpr int kReportVersion = 1;

constexpr const char* kUsage =
    R"(Usage: liveness-check [OPTION...] [PATH...]

Finds the places where a shell script can wait for ever or lose track of a process:
  unbounded-network   curl without --max-time, -m or --connect-timeout;
                      wget without -T or --timeout
  unsupervised-spawn  a background command with no use of $! and no wait in the
                      next six commands
and, with --enable:
  unbounded-poll      a loop that sleeps until something is ready, with no counter
                      or deadline to end it
  unbounded-wait      ssh without -o ConnectTimeout; nc without -w;
                      flock without -w or -n

A PATH is a script, or a folder to search for scripts (by .sh or by #!). With none,
every script that git tracks is checked. The comment `# simi: accept CLASS` accepts one
finding on its line.

Status: 0 if clean; 1 on findings; 2 if a file went unchecked, there was nothing
to check, or the check failed.
)";

struct Arguments {
  std::optional<Baseline> baseline;
  bool write_baseline = false;
  std::string format = "text";
  OptionalRules rules;
  std::list<RE2> exclusions;
  std::vector<std::string> paths;

  void enable(const std::string& names) {
    std::istringstream list(names + ',');
    for (std::string name; std::getline(list, name, ',');) {
      if (!rules.enable(name))
        throw std::runtime_error(fmt::format("--enable: no class '{}'; there are {}", name, rule_names()));
    }
  }

  void exclude(const std::string& expression) {
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    if (const RE2& pattern = exclusions.emplace_back(expression, options); !pattern.ok())
      throw std::runtime_error(fmt::format("bad regular expression '{}': {}", expression, pattern.error()));
  }

  [[nodiscard]] bool excludes(const std::string& path) const {
    return std::ranges::any_of(exclusions,
                               [&](const RE2& pattern) { return RE2::PartialMatch(path, pattern); });
  }
};

Arguments parse(const std::vector<std::string>& words) {
  using Value = const std::string&;
  Arguments arguments;
  arguments.paths = command_line::parse(
      words,
      {.usage = kUsage,
       .options = {{"baseline", "FILE", "accept the findings that FILE lists as path:class:count",
                    [&](Value value) { arguments.baseline.emplace(value); }},
                   {"write-baseline", "", "first write the present findings to that FILE",
                    [&](Value) { arguments.write_baseline = true; }},
                   {"enable", "CLASS", "also look for this class; repeatable, or a list with commas",
                    [&](Value value) { arguments.enable(value); }},
                   {"exclude", "REGEX", "not the scripts whose paths match; repeatable",
                    [&](Value value) { arguments.exclude(value); }},
                   {"format", "FORMAT", "text (path:line:col: class: message), the default, json or sarif",
                    [&](Value value) { arguments.format = value; }},
                   command_line::version_option("liveness-check")},
       .older_names = {"baseline", "format", "version", "write-baseline"}});
  if (arguments.format != "text" && arguments.format != "json" && arguments.format != "sarif") {
    throw std::runtime_error(fmt::format("--format is text, json or sarif, not '{}'", arguments.format));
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
  const std::string excluded =
      survey.excluded.empty() ? "" : fmt::format(", {} excluded", survey.excluded.size());
  fmt::print(stderr, "liveness-check: {} checked, {} unchecked{}; findings: {} new, {} in the baseline\n",
             survey.checked.size(), unchecked, excluded, survey.findings.size() - unchecked, known);
}

void print_json(const Survey& survey, std::size_t known) {
  using Json = nlohmann::ordered_json;
  Json report = {
      {"version", kReportVersion},         {"checked", survey.checked.size()}, {"baselined", known},
      {"findings", Json::array()},         {"stale", Json::array()},           {"unchecked", Json::array()},
      {"excluded", survey.excluded.size()}};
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

void print_sarif(const Survey& survey) {
  std::vector<reader::SarifResult> results;
  results.reserve(survey.findings.size());
  for (const auto& [path, line, column, kind, message] : survey.findings)
    results.push_back({path, line, column, std::string(kind), printable(message), kind == kUnchecked});
  fmt::print("{}", reader::sarif_log("liveness-check", results));
}

int run(Arguments arguments) {
  std::optional<Baseline>& baseline = arguments.baseline;
  // Also before writing: a file that is not a baseline is never written over.
  if (baseline && (baseline->exists() || !arguments.write_baseline)) baseline->read();
  const Scope scope{arguments.rules, [&](const std::string& path) { return arguments.excludes(path); }};
  Survey survey = arguments.paths.empty() ? check_repository(scope) : check_paths(arguments.paths, scope);
  if (survey.checked.empty() && survey.findings.empty()) {
    throw std::runtime_error(survey.excluded.empty() ? "nothing to check: no shell script was found"
                                                     : "nothing to check: every script is excluded");
  }
  if (baseline && arguments.write_baseline) baseline->write(survey);
  const std::size_t known = baseline ? baseline->apply(survey) : 0;

  const std::size_t unchecked = std::ranges::count(survey.findings, kUnchecked, &Finding::kind);
  if (arguments.format == "json") {
    print_json(survey, known);
  } else if (arguments.format == "sarif") {
    print_sarif(survey);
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
