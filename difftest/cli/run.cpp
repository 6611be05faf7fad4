// `simi-difftest run`: compares shells on scripts, or on the corpus and the generated cases.
#include <algorithm>

#include "difftest/cases/brush.h"
#include "difftest/cases/pattern.h"
#include "difftest/cli/campaign.h"
#include "difftest/cli/locations.h"
#include "difftest/cli/registry.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsage = R"(Usage: simi-difftest run [OPTION...] [PATH...]

Runs each script in a sandbox under a control shell and each candidate (by default simi and bash), and
compares exit status, standard output and the files left. A PATH is a script, a folder of scripts or a YAML
suite of brush's; without one, the corpus and the quoting-torture cases are run.

Exit status: 1 for a new divergence, a missed expectation, a stale known failure, or a case that hung, crashed
or could not be run; 2 if the lab itself failed; otherwise 0.)";

struct Request {
  std::vector<fs::path> paths;
  std::string corpus_option;
  fs::path corpus;  // Empty if there are paths.
  bool parse_only = false;
};

// The corpus's cases are named from its top, so that the names are the same wherever it is installed.
CaseSource default_cases(const Request& request) {
  std::vector<CaseSource> sources{cases_in({request.corpus}, request.parse_only)};
  for (const BuiltinCases& builtin : Registered<BuiltinCases>::all()) sources.push_back(builtin.open());
  return [&request, source = concatenate(std::move(sources))] {
    std::optional<Case> test = source();
    if (!test) return test;
    if (!test->origin.empty()) test->name = fs::path(test->name).lexically_relative(request.corpus);
    test->parse_only |= request.parse_only;
    return test;
  };
}

std::vector<std::string> arguments_for(const Request& request, const Case& test) {
  std::vector<std::string> words{"run"};
  if (request.parse_only) words.emplace_back("--parse-only");
  if (!request.corpus_option.empty()) words.insert(words.end(), {"--corpus", request.corpus_option});
  if (request.paths.empty() || is_brush_suite(test.origin))
    words.insert(words.end(), {"--filter", Pattern::exactly(test.name)});
  if (!request.paths.empty())
    words.push_back(test.origin.starts_with('-') ? "./" + test.origin : test.origin);
  return words;
}

// The corpus's lists say how the default candidates run under the default control, and hold for nothing else.
void add_corpus_known_failures(const fs::path& corpus, const LabOptions& defaults,
                               CampaignOptions& campaign) {
  if (campaign.lab.control.command != defaults.control.command) return;
  for (const ShellSpec& candidate : campaign.lab.candidates) {
    const auto usual = std::ranges::find(defaults.candidates, candidate.command, &ShellSpec::command);
    if (usual == defaults.candidates.end()) continue;
    const fs::path list = corpus / "known-failures" / (usual->name + ".txt");
    if (fs::exists(list)) campaign.known_failures.emplace_back(candidate.name, list);
  }
}

int run_main(const std::vector<std::string>& arguments) {
  CampaignOptions campaign;
  Request request;
  std::vector<Option> options;
  add_campaign_options(options, campaign);
  options.push_back({"parse-only", "", "only check the syntax, with SHELL -n",
                     [&](const std::string&) { request.parse_only = true; }});
  options.push_back({"corpus", "DIR", "where the corpus is, if it is not found",
                     [&](const std::string& value) { request.corpus_option = value; }});
  const LabOptions defaults = campaign.lab;
  for (const std::string& path : parse_options(arguments, kUsage, options)) request.paths.emplace_back(path);

  if (request.paths.empty()) {
    request.corpus = request.corpus_option.empty()
                         ? find_corpus()
                         : fs::weakly_canonical(fs::absolute(request.corpus_option));
    if (!request.parse_only && campaign.known_failures.empty())
      add_corpus_known_failures(request.corpus, defaults, campaign);
  }
  return run_campaign(campaign,
                      {.open =
                           [&] {
                             return request.paths.empty() ? default_cases(request)
                                                          : cases_in(request.paths, request.parse_only);
                           },
                       .reproduce = [&](const Case& test) { return arguments_for(request, test); }});
}

const Registered<Subcommand> kRun({"run", "compare shells on scripts, by default on the corpus", run_main});

}  // namespace
}  // namespace simi::difftest
