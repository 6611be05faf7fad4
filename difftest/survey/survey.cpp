// `simi-difftest survey`: its command line, its choice of scripts and its reports.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "difftest/cases/brush.h"
#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/cli/locations.h"
#include "difftest/cli/options.h"
#include "difftest/cli/registry.h"
#include "difftest/sandbox/image.h"
#include "difftest/survey/census.h"
#include "difftest/survey/finding.h"
#include "difftest/survey/swap_check.h"
#include "script_reader/first_line.h"
#include "script_reader/programs.h"
#include "script_reader/text.h"

namespace simi::difftest::survey {
namespace {

using reader::Category;
using reader::FoundScript;
using reader::Reach;

constexpr const char* kUsage = R"(Usage: simi-difftest survey [OPTION...] PATH...
       simi-difftest survey --root IMAGE [OPTION...] [PATH...]
Counts the built-ins, constructs, ash extensions and external commands that the scripts use. Nothing is run.
With --check it prints file:line:column for each use of a feature that ash and simi lack.
With --swap it does so for each line that may behave differently once simi is /bin/sh.
The comment `# simi: accept NAME` accepts one finding on its line.
The status is 1 if a script cannot be read, simi cannot parse it, or there is a finding.)";

struct Request {
  std::vector<std::string> paths;
  std::optional<std::string> root;
  std::vector<Pattern> exclusions;
  bool json = false;
  bool sarif = false;
  bool checks = false;
  bool swaps = false;
  std::string old_shell;  // Empty unless it is named.
  bool checks_all_shells = false;
  bool posix = false;
  std::set<std::string> allowed;  // The names of findings that do not count.

  [[nodiscard]] bool has_findings() const { return checks || swaps; }
};

struct Subject {
  FoundScript script;
  bool is_read;
};

struct Survey {
  std::size_t scripts = 0;
  Census census;
  std::vector<Finding> findings;
  PassedOver passed_over;
};

bool is_for_sh(const FoundScript& script, const Request& request) {
  const std::string_view program = reader::last_name(reader::intended_program(script.text));
  // Unless it is named, a script that asks for the old shell by its own name stays with it.
  if (request.swaps && reader::is_listed("bash dash", program))
    return program == request.old_shell && script.role == reader::Role::kNamed;
  return reader::language_of(script.text) != reader::Language::kLarger;
}

std::string_view old_shell_of(const Request& request, const RootFolder* root) {
  if (!request.old_shell.empty()) return request.old_shell;
  const std::string_view shell = root != nullptr ? reader::shell_in(root->content_of("/bin/sh")) : "ash";
  if (reader::is_listed("ash bash dash", shell)) return shell;
  fmt::print(
      stderr,
      "the image's /bin/sh is not ash, dash or bash, so ash counts as the old shell; --from names another\n");
  return "ash";
}

// The scripts of an image that are not surveyed may still define what the others call.
void add_definitions_of_image(const RootFolder& root, Definitions& definitions) {
  for (const FoundScript& script : reader::search({"/"}, {.root = &root}))
    definitions.add(reader::usage_of(script.text), script.is_read);
}

std::vector<Subject> subjects_of(const Request& request, const RootFolder* root, PassedOver& passed_over) {
  reader::require_paths(request.paths, root);
  reader::SearchOptions options = search_for_cases(root, &passed_over);
  if (request.swaps) options.links = reader::Links::kOnce;
  options.follows = [&](const FoundScript& script) {
    return std::ranges::none_of(request.exclusions,
                                [&](const Pattern& pattern) { return pattern.found_in(script.path); });
  };
  options.starts_in_sh = [&](const FoundScript& script) { return is_for_sh(script, request); };
  std::vector<Subject> subjects;
  for (FoundScript& script : reader::search(request.paths, options)) {
    const Reach reach = script.reach;
    if (!options.follows(script)) {
      passed_over.add("excluded", script.path);
    } else if (reach == Reach::kNone && request.has_findings() && !request.checks_all_shells) {
      passed_over.add(request.swaps ? "for shells that stay, which only --all-shells checks"
                                    : "for bash, ksh or zsh, which only --all-shells checks",
                      script.path);
    } else if (request.swaps && script.role == reader::Role::kGuess) {
      passed_over.add(reader::kOtherText, script.path);
    } else if (script.role == reader::Role::kNamed && root == nullptr && is_brush_suite(script.path)) {
      for (Case& test : read_brush_suite(script.path).cases)
        subjects.push_back(
            {{.path = test.script.origin, .error = test.error, .text = std::move(test.script.text)}});
    } else {
      std::erase(script.text, '\0');  // As the shell does.
      subjects.push_back({std::move(script), reach == Reach::kRead});
    }
  }
  return subjects;
}

std::vector<Hit> foreign_uses_in(const reader::Usage& usage, bool posix,
                                 const std::set<std::string>& functions) {
  std::vector<Hit> hits;
  for (const reader::Use& use : usage.uses) {
    const bool is_foreign = use.category == Category::kForeign;
    if ((is_foreign || (posix && use.category == Category::kExtension)) &&
        !(usage.shares_functions && functions.contains(use.name)))
      hits.push_back({use.offset, is_foreign ? "not in ash" : "not in POSIX", use.name});
  }
  if (usage.stop) hits.push_back({usage.stop->offset, kUnchecked, usage.stop->message});
  return hits;
}

void add_findings(const FoundScript& script, std::vector<Hit> hits, const Request& request, Survey& survey) {
  if (!script.error.empty()) hits = {{0, kUnchecked, script.error}};
  std::erase_if(hits,
                [&](const Hit& hit) { return hit.kind != kUnchecked && request.allowed.contains(hit.name); });
  std::ranges::move(locate(script.path, reader::with_plain_line_ends(script.text), std::move(hits)),
                    std::back_inserter(survey.findings));
}

void survey_for_swap(const std::vector<Subject>& subjects, const Request& request, const RootFolder* root,
                     Survey& survey) {
  const std::string_view old_shell = old_shell_of(request, root);
  std::vector<SwapCheck> checks;
  Definitions definitions;
  for (const auto& [script, is_read] : subjects)
    definitions.add(
        checks.emplace_back(reader::with_plain_line_ends(script.text), old_shell, is_read).usage(), is_read);
  std::optional<ImageCommands> image;
  if (root != nullptr) {
    if (request.paths != std::vector<std::string>{"/"} || !request.exclusions.empty())
      add_definitions_of_image(*root, definitions);
    image.emplace(*root, definitions);
  }
  for (std::size_t index = 0; index < subjects.size(); ++index) {
    if (request.json) survey.census.add(subjects[index].script, checks[index].usage(), definitions.functions);
    add_findings(subjects[index].script,
                 std::move(checks[index]).judge(definitions, image ? &*image : nullptr), request, survey);
  }
}

void survey_for_uses(const std::vector<Subject>& subjects, const Request& request, Survey& survey) {
  std::vector<reader::Usage> usages;
  Definitions definitions;
  for (const auto& [script, is_read] : subjects)
    definitions.add(usages.emplace_back(reader::usage_of(script.text)), is_read);
  for (std::size_t index = 0; index < subjects.size(); ++index) {
    const FoundScript& script = subjects[index].script;
    if (request.checks) {
      // No shell can run a script with CRLF line ends, but a checkout may have added the CRs.
      const std::size_t crlf = script.text.find("\r\n");
      if (crlf == std::string::npos) {
        add_findings(script, foreign_uses_in(usages[index], request.posix, definitions.functions), request,
                     survey);
      } else {
        std::vector<Hit> hits = foreign_uses_in(reader::usage_of(reader::with_plain_line_ends(script.text)),
                                                request.posix, definitions.functions);
        hits.push_back({crlf, "not in ash", "CRLF"});
        add_findings(script, std::move(hits), request, survey);
      }
    }
    survey.census.add(script, usages[index], definitions.functions);
  }
}

Survey survey_of(const Request& request, const RootFolder* root) {
  Survey survey;
  const std::vector<Subject> subjects = subjects_of(request, root, survey.passed_over);
  survey.scripts = subjects.size();
  request.swaps ? survey_for_swap(subjects, request, root, survey)
                : survey_for_uses(subjects, request, survey);
  return survey;
}

void print_tables(const Survey& survey) {
  survey.census.print_tables_and_failures();
  if (!survey.passed_over.by_reason.empty()) fmt::print("{}\n", survey.passed_over.describe());
  fmt::print("simi parses {} of {} scripts\n", survey.scripts - survey.census.failures(), survey.scripts);
}

void print_findings(const Survey& survey, const Request& request) {
  if (request.sarif) {
    fmt::print("{}", sarif_of(survey.findings, request.root.has_value()));
  } else {
    for (const Finding& finding : survey.findings)
      fmt::print("{}:{}:{}: {}\n", printable(finding.script), finding.line, finding.column,
                 finding.message());
  }
  std::fflush(stdout);
  if (!survey.passed_over.by_reason.empty()) fmt::print(stderr, "{}\n", survey.passed_over.describe());
  fmt::print(stderr, "findings: {} in {} script{}\n", survey.findings.size(), survey.scripts,
             survey.scripts == 1 ? "" : "s");
}

void print_json(const Survey& survey, bool with_findings) {
  using Json = nlohmann::ordered_json;
  Json report = {{"format", "simi-survey"}, {"version", 1}, {"scripts", survey.scripts}};
  survey.census.add_failures_to(report);
  if (with_findings) {
    Json& list = report["findings"] = Json::array();
    for (const auto& [script, line, column, kind, name, text, explanation] : survey.findings) {
      Json item = {
          {"script", printable(script)}, {"line", line},           {"column", column}, {"kind", kind},
          {"name", printable(name)},     {"text", printable(text)}};
      if (!explanation.old.empty())
        item.update({{"from", explanation.old_shell},
                     {"old", explanation.old},
                     {"simi", explanation.simi},
                     {"for_both", explanation.for_both}});
      list.push_back(std::move(item));
    }
  }
  report["passed_over"] = Json::array();
  for (const auto& [reason, tally] : survey.passed_over.by_reason)
    report["passed_over"].push_back({{"reason", reason}, {"files", tally.count}, {"example", tally.example}});
  survey.census.add_tables_to(report);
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
       {"swap", "", "list each line that may behave differently with simi as /bin/sh, and fail on any",
        [&](Value) { request.swaps = true; }},
       {"from", "SHELL",
        "with --swap: the old shell, ash, dash or bash (default: the image's /bin/sh, or else ash)",
        [&](Value value) {
          if (!reader::is_listed("ash dash bash", value))
            throw UsageError("--from is ash, dash or bash, not '" + printable(value) + "'");
          request.old_shell = value;
        }},
       {"posix", "", "with --check: also list ash's extensions", [&](Value) { request.posix = true; }},
       {"allow", "NAME",
        "with --check or --swap: accept all findings of this name, such as 'echo -n'; repeatable",
        [&](Value value) { request.allowed.insert(value); }},
       {"all-shells", "", "with --check or --swap: also the scripts that ask for bash, ksh or zsh",
        [&](Value) { request.checks_all_shells = true; }},
       {"sarif", "", "with --check or --swap: print the findings as SARIF, for code scanning",
        [&](Value) { request.sarif = true; }}});
  if (!request.has_findings() && (!request.allowed.empty() || request.checks_all_shells || request.sarif))
    throw UsageError("--allow, --all-shells and --sarif go with --check or --swap");
  if (request.posix && !request.checks) throw UsageError("--posix must go with --check");
  if (!request.old_shell.empty() && !request.swaps) throw UsageError("--from must go with --swap");
  if (request.checks && request.swaps) throw UsageError("choose --check or --swap");
  if (request.json && request.sarif) throw UsageError("choose --json or --sarif");
  if (request.paths.empty() && !request.root) throw UsageError("survey needs a script, a folder or --root");
  if (request.paths.empty()) request.paths = {"/"};
  return request;
}

int survey_main(const std::vector<std::string>& arguments) {
  const Request request = parse_request(arguments);
  std::optional<Image> image;
  std::optional<RootFolder> root;
  // Nothing is run, so a folder needs no copy.
  if (request.root && std::filesystem::is_directory(*request.root)) {
    root.emplace(std::filesystem::canonical(*request.root));
  } else if (request.root) {
    root.emplace(image.emplace(*request.root, find_simi_initramfs()).root());
  }
  const Survey survey = survey_of(request, root ? &*root : nullptr);
  if (survey.scripts == 0) {
    const std::string left_out = survey.passed_over.describe();
    throw std::runtime_error("no shell script found in " + quote_words(request.paths) +
                             (left_out.empty() ? "" : "; " + left_out));
  }
  if (request.json) {
    print_json(survey, request.has_findings());
  } else {
    request.has_findings() ? print_findings(survey, request) : print_tables(survey);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::runtime_error("cannot write the report");
  return (request.has_findings() ? survey.findings.empty() : survey.census.failures() == 0) ? 0 : 1;
}

const Registered<Subcommand> kSurvey({"survey",
                                      "count what scripts use, or check them for bashisms or before a swap",
                                      survey_main});

}  // namespace
}  // namespace simi::difftest::survey
