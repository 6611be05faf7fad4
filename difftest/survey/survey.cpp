// `simi-difftest survey`: counts what the scripts of a folder or an image use.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "difftest/cases/text.h"
#include "difftest/cli/locations.h"
#include "difftest/cli/options.h"
#include "difftest/cli/registry.h"
#include "difftest/sandbox/image.h"
#include "difftest/survey/usage.h"

namespace simi::difftest {
namespace {

constexpr const char* kUsage = R"(Usage: simi-difftest survey [OPTION...] PATH...
       simi-difftest survey --root IMAGE [OPTION...] [PATH...]
Counts the built-ins, constructs, ash extensions and external commands that the scripts use. Nothing is run.
The status is 1 if simi cannot parse one of them, or it cannot be read.)";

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
  PassedOver passed_over;
};

Survey survey_of(const std::vector<std::string>& paths, const RootFolder* root) {
  Survey survey;
  const CaseSource source = cases_in({paths.begin(), paths.end()}, {true, root, &survey.passed_over});
  std::set<std::string> functions;
  std::map<std::string, Tally> shared_calls;
  while (const std::optional<Case> script = source()) {
    ++survey.scripts;
    const std::string name = printable(script->origin);
    if (!script->error.empty()) {
      survey.failures.push_back({name, 0, printable(script->error)});
      continue;
    }
    Usage usage = usage_of(script->script);
    if (usage.error) survey.failures.push_back({name, usage.error->line, printable(usage.error->message)});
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

void print_json(const Survey& survey) {
  using Json = nlohmann::ordered_json;
  Json report = {{"format", "simi-survey"}, {"version", 1}, {"scripts", survey.scripts}};
  report["failures"] = Json::array();
  for (const auto& [script, line, message] : survey.failures) {
    report["failures"].push_back({{"script", script}, {"line", line}, {"message", message}});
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

int survey_main(const std::vector<std::string>& arguments) {
  bool json = false;
  std::optional<std::string> root;
  std::vector<std::string> paths = parse_options(
      arguments, kUsage,
      {{"json", "", "print JSON instead of tables", [&](auto&) { json = true; }},
       {"root", "IMAGE", "survey a folder, an initramfs or a tar archive as a root; by default all of it",
        [&](auto& value) { root = value; }}});
  if (paths.empty() && !root) throw UsageError("survey needs a script, a folder or --root");
  if (paths.empty()) paths = {"/"};
  std::optional<Image> image;
  const Survey survey =
      survey_of(paths, root ? &image.emplace(*root, find_simi_initramfs()).root() : nullptr);
  if (survey.scripts == 0) {
    const std::string left_out = survey.passed_over.describe();
    throw std::runtime_error("no shell script found in " + quote_words(paths) +
                             (left_out.empty() ? "" : "; " + left_out));
  }
  json ? print_json(survey) : print_text(survey);
  return survey.failures.empty() ? 0 : 1;
}

const Registered<Subcommand> kSurvey({"survey", "count what the scripts of a folder use", survey_main});

}  // namespace
}  // namespace simi::difftest
