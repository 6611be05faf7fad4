// `simi-difftest survey`: counts what the scripts of a folder or an image use.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "difftest/cases/first_line.h"
#include "difftest/cases/line_ends.h"
#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/cli/locations.h"
#include "difftest/cli/options.h"
#include "difftest/cli/registry.h"
#include "difftest/sandbox/image.h"
#include "difftest/survey/check.h"
#include "difftest/survey/usage.h"

namespace simi::difftest {
namespace {

constexpr const char* kUsage = R"(Usage: simi-difftest survey [OPTION...] PATH...
       simi-difftest survey --root IMAGE [OPTION...] [PATH...]
Counts the built-ins, constructs, ash extensions and external commands that the scripts use. Nothing is run.
With --check it prints file:line:column for each use of a feature that ash and simi lack.
The status is 1 if a script cannot be read, simi cannot parse it, or --check finds something.)";

struct Request {
  std::vector<std::string> paths;
  std::optional<std::string> root;
  std::vector<Pattern> exclusions;
  bool json = false;
  bool checks = false;
  bool checks_all_shells = false;
  CheckOptions check;
};

struct Heading {
  const char* key;
  const char* title;
};

// In the order of Category.
constexpr std::array<Heading, kCategoryCount> kHeadings = {{
    {"interpreters", "Interpreters"},
    {"builtins", "Built-ins"},
    {"constructs", "Constructs"},
    {"extensions", "Ash extensions"},
    {"foreign", "Other shells' features, which ash and simi lack"},
    {"external", "External commands"},
}};

struct Tally {
  std::size_t uses = 0;
  std::size_t scripts = 0;
  std::string example;  // One of those scripts.

  void add(const Tally& other) {
    uses += other.uses;
    scripts += other.scripts;
    if (example.empty()) example = other.example;
  }
};

struct Failure {
  std::string script;
  std::uint32_t line;  // Zero if it could not be read.
  std::string message;
};

// All text in here is printable.
struct Survey {
  std::size_t scripts = 0;
  std::array<std::map<std::string, Tally>, kCategoryCount> tallies;
  std::vector<Failure> failures;
  std::vector<Finding> findings;
  PassedOver passed_over;
};

std::string objection_to(const Case& script, const Request& request) {
  const auto matches = [&](const Pattern& pattern) { return pattern.found_in(script.origin); };
  if (std::ranges::any_of(request.exclusions, matches)) return "excluded";
  const bool is_entitled =
      request.checks && !request.checks_all_shells && is_for_a_larger_shell(script.script);
  return is_entitled ? "for bash, ksh or zsh, which only --all-shells checks" : "";
}

Survey survey_of(const Request& request, const RootFolder* root) {
  Survey survey;
  const CaseSource source =
      cases_in({request.paths.begin(), request.paths.end()},
               {.parse_only = true,
                .root = root,
                .passed_over = &survey.passed_over,
                .objection = [&](const Case& script) { return objection_to(script, request); }});
  std::set<std::string> functions;
  std::map<std::string, Tally> shared_calls;
  // Each with whether another script's function may be meant.
  std::vector<std::pair<Finding, bool>> candidates;
  while (std::optional<Case> script = source()) {
    ++survey.scripts;
    const std::string name = printable(script->origin);
    if (!script->error.empty()) {
      survey.failures.push_back({name, 0, printable(script->error)});
      survey.findings.push_back({.script = name, .kind = kUnchecked, .name = printable(script->error)});
      continue;
    }
    std::erase(script->script, '\0');  // As the shell does.
    Usage usage = usage_of(script->script);
    if (request.checks) {
      for (Finding& finding : findings_in(name, script->script, usage, request.check))
        candidates.emplace_back(std::move(finding), usage.shares_functions);
    }
    if (usage.error) {
      const char* hint = script->script.find(kCrlf) != std::string::npos ? "; it has CRLF line ends" : "";
      survey.failures.push_back({name, usage.error->line, printable(usage.error->message) + hint});
    }
    for (const auto& [command, uses] : usage.calls) {
      if (usage.shares_functions && !usage[Category::kExternal].contains(command)) {
        shared_calls[command].add({uses, 1, name});
      } else {
        usage[Category::kExternal][command] += uses;
      }
    }
    for (std::size_t category = 0; category < kCategoryCount; ++category) {
      for (const auto& [feature, uses] : usage.counts[category]) {
        survey.tallies[category][printable(feature)].add({uses, 1, name});
      }
    }
    functions.merge(usage.functions);
  }
  auto& external = survey.tallies[static_cast<std::size_t>(Category::kExternal)];
  for (const auto& [command, tally] : shared_calls) {
    if (!functions.contains(command)) external[printable(command)].add(tally);
  }
  for (auto& [finding, may_be_function] : candidates) {
    if (!may_be_function || !functions.contains(finding.name)) survey.findings.push_back(std::move(finding));
  }
  return survey;
}

void print_text(const Survey& survey) {
  for (std::size_t category = 0; category < kCategoryCount; ++category) {
    std::vector<std::pair<std::string, Tally>> rows(survey.tallies[category].begin(),
                                                    survey.tallies[category].end());
    if (rows.empty()) continue;
    std::ranges::stable_sort(rows, std::greater(), [](auto& row) { return row.second.scripts; });
    fmt::print("{} ({})\n{:>8} {:>7}  {:<24} {}\n", kHeadings[category].title, rows.size(), "scripts", "uses",
               "name", "for example in");
    for (const auto& [name, tally] : rows) {
      fmt::print("{:>8} {:>7}  {:<24} {}\n", tally.scripts, tally.uses, name, tally.example);
    }
    fmt::print("\n");
  }
  for (const auto& [script, line, message] : survey.failures) {
    fmt::print("{}: {}{}\n", script, line ? fmt::format("line {}: ", line) : "", message);
  }
  if (!survey.passed_over.by_reason.empty()) fmt::print("{}\n", survey.passed_over.describe());
  fmt::print("simi parses {} of {} scripts\n", survey.scripts - survey.failures.size(), survey.scripts);
}

void print_findings(const Survey& survey) {
  for (const auto& [script, line, column, kind, name, text] : survey.findings)
    fmt::print("{}:{}:{}: {}: {}{}{}\n", script, line, column, kind, name, text.empty() ? "" : ": ", text);
  std::fflush(stdout);
  if (!survey.passed_over.by_reason.empty()) fmt::print(stderr, "{}\n", survey.passed_over.describe());
  fmt::print(stderr, "findings: {} in {} script{}\n", survey.findings.size(), survey.scripts,
             survey.scripts == 1 ? "" : "s");
}

void print_json(const Survey& survey, bool with_findings) {
  using Json = nlohmann::ordered_json;
  Json report = {{"format", "simi-survey"}, {"version", 1}, {"scripts", survey.scripts}};
  report["failures"] = Json::array();
  for (const auto& [script, line, message] : survey.failures) {
    report["failures"].push_back({{"script", script}, {"line", line}, {"message", message}});
  }
  if (with_findings) {
    Json& list = report["findings"] = Json::array();
    for (const auto& [script, line, column, kind, name, text] : survey.findings)
      list.push_back({{"script", script},
                      {"line", line},
                      {"column", column},
                      {"kind", kind},
                      {"name", name},
                      {"text", text}});
  }
  report["passed_over"] = Json::array();
  for (const auto& [reason, tally] : survey.passed_over.by_reason)
    report["passed_over"].push_back({{"reason", reason}, {"files", tally.count}, {"example", tally.example}});
  for (std::size_t category = 0; category < kCategoryCount; ++category) {
    Json& table = report[kHeadings[category].key] = Json::array();
    for (const auto& [name, tally] : survey.tallies[category]) {
      table.push_back(
          {{"name", name}, {"scripts", tally.scripts}, {"uses", tally.uses}, {"example", tally.example}});
    }
  }
  fmt::print("{}\n", report.dump(2));
}

Request parse_request(const std::vector<std::string>& arguments) {
  using Value = const std::string&;
  Request request;
  request.paths = parse_options(
      arguments, kUsage,
      {{"json", "", "print JSON instead of tables", [&](Value) { request.json = true; }},
       {"root", "IMAGE", "survey a folder, an initramfs or a tar archive as a root; by default all of it",
        [&](Value value) { request.root = value; }},
       {"exclude", "REGEX", "not the scripts whose paths match; repeatable",
        [&](Value value) { request.exclusions.emplace_back(value); }},
       {"check", "", "list each use of another shell's feature, and fail on any",
        [&](Value) { request.checks = true; }},
       {"posix", "", "with --check: also list ash's extensions", [&](Value) { request.check.posix = true; }},
       {"allow", "NAME", "with --check: accept this feature, such as 'echo -n'; repeatable",
        [&](Value value) { request.check.allowed.insert(value); }},
       {"all-shells", "", "with --check: also the scripts that ask for bash, ksh or zsh",
        [&](Value) { request.checks_all_shells = true; }}});
  if (!request.checks && (request.check.posix || !request.check.allowed.empty() || request.checks_all_shells))
    throw UsageError("--posix, --allow and --all-shells go with --check");
  if (request.paths.empty() && !request.root) throw UsageError("survey needs a script, a folder or --root");
  if (request.paths.empty()) request.paths = {"/"};
  return request;
}

int survey_main(const std::vector<std::string>& arguments) {
  const Request request = parse_request(arguments);
  std::optional<Image> image;
  const Survey survey = survey_of(
      request, request.root ? &image.emplace(*request.root, find_simi_initramfs()).root() : nullptr);
  if (survey.scripts == 0) {
    const std::string left_out = survey.passed_over.describe();
    throw std::runtime_error("no shell script found in " + quote_words(request.paths) +
                             (left_out.empty() ? "" : "; " + left_out));
  }
  if (request.json) {
    print_json(survey, request.checks);
  } else {
    request.checks ? print_findings(survey) : print_text(survey);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::runtime_error("cannot write the report");
  return (request.checks ? survey.findings.empty() : survey.failures.empty()) ? 0 : 1;
}

const Registered<Subcommand> kSurvey({"survey", "count what scripts use, or check them for bashisms",
                                      survey_main});

}  // namespace
}  // namespace simi::difftest
