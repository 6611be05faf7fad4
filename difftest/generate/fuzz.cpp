// `simi-difftest fuzz`: compares the shells on generated programs.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "difftest/cases/text.h"
#include "difftest/cli/campaign.h"
#include "difftest/cli/registry.h"
#include "difftest/generate/optional_features.h"
#include "difftest/generate/probe.h"
#include "difftest/generate/program.h"

namespace simi::difftest {
namespace {

constexpr std::int64_t kLargest = 1'000'000'000'000'000;
constexpr std::int64_t kUsualCount = 1000;
constexpr std::int64_t kMostForFindings = 5000;
constexpr std::chrono::seconds kUsualBudget{60};

constexpr const char* kUsage = R"(Usage: simi-difftest fuzz [OPTION...]
Compares simi, or the given candidates, with the control on generated programs, one for each seed.

With --findings and no --count, it tries up to 5000 programs for half of the budget, and stops sooner once it
has enough divergences of every candidate. Unless --grammar is given, they are of the grammars language and
checks in turn. With --findings the budget is 60 seconds unless one is given.

Examples:
  simi-difftest fuzz --candidate mine=./mysh --findings found
  simi-difftest fuzz --dialect posix --grammar checks --count 200
  simi-difftest fuzz --seed 917 --print)";

struct Request {
  std::vector<std::string> grammars{"language"};  // Each seed gives a program of each.
  std::string dialect = "ash";
  std::set<std::string> without;  // Optional features.
  std::int64_t seed = 1;
  std::optional<std::int64_t> count;
  bool print = false;

  [[nodiscard]] bool is_posix() const { return dialect != "ash"; }
  [[nodiscard]] std::string name_prefix(const std::string& grammar) const {
    return "fuzz/" + (is_posix() ? dialect + '/' : "") + (grammar == "language" ? "" : grammar + '/');
  }
  [[nodiscard]] bool has(std::string_view feature) const {
    if (!is_posix()) return std::ranges::count(kNotInAsh, feature) == 0;
    return (feature != kLocalFeature || dialect == "posix+local") && !without.contains(std::string(feature));
  }
};

std::string generate(const Request& request, const std::string& grammar, std::uint64_t seed) {
  if (grammar == "processes") return generate_process_program(seed);
  if (grammar == "language" && !request.is_posix()) return generate_program(seed);
  std::vector<std::string> flags;
  if (grammar == "checks") flags.emplace_back("checks");
  if (!request.is_posix()) flags.emplace_back("ash");
  for (const OptionalFeature& feature : kOptionalFeatures) {
    if (request.has(feature.name)) flags.emplace_back(feature.name);
  }
  for (const OptionalFeature& rule : kBrokenRules) {
    if (request.is_posix() && request.has(rule.name)) flags.emplace_back(rule.name);
  }
  return generate_posix_program(seed, flags);
}

CaseSource programs(const Request& request, std::uint64_t count) {
  return [&request, count, index = std::uint64_t{0}]() mutable -> std::optional<Case> {
    if (index == count) return std::nullopt;
    const std::string& grammar = request.grammars[index % request.grammars.size()];
    const std::uint64_t seed = request.seed + index++ / request.grammars.size();
    Case test =
        parse_case(fmt::format("{}{}", request.name_prefix(grammar), seed), generate(request, grammar, seed));
    test.policy.provokes_errors = true;
    return test;
  };
}

std::vector<std::string> arguments_for(const Request& request, const Case& test) {
  const std::size_t seed = test.name.rfind('/') + 1;
  std::vector<std::string> words = {"fuzz", "--seed", test.name.substr(seed), "--count", "1"};
  for (const std::string& grammar : request.grammars) {
    if (grammar != "language" && test.name.starts_with(request.name_prefix(grammar)))
      words.insert(words.end(), {"--grammar", grammar});
  }
  if (request.is_posix()) words.insert(words.end(), {"--dialect", request.dialect});
  for (const std::string& feature : request.without) words.insert(words.end(), {"--without", feature});
  return words;
}

const std::string& one_of(const std::string& word, const std::vector<std::string_view>& choices) {
  if (std::ranges::count(choices, word) > 0) return word;
  std::string names;
  for (const std::string_view choice : choices) names.append(names.empty() ? "" : ", ").append(choice);
  throw std::runtime_error(fmt::format("{} is not one of: {}", quote_word(word), names));
}

std::vector<Option> options_of(Request& request) {
  using Value = const std::string&;
  std::vector<std::string_view> features;
  for (const OptionalFeature& feature : kOptionalFeatures) features.push_back(feature.name);
  for (const OptionalFeature& rule : kBrokenRules) features.push_back(rule.name);
  return {
      {"grammar", "NAME", "language (the default), checks or processes",
       [&](Value name) {
         request.grammars = {one_of(name, {"language", "checks", "processes"})};
       }},
      {"dialect", "NAME", "ash (the default), posix, or posix+local",
       [&](Value name) {
         request.dialect = one_of(name, {"ash", "posix", "posix+local"});
       }},
      {"without", "FEATURE", "leave a feature out of the posix dialect, as if a shell lacked it; repeatable",
       [&, features](Value name) { request.without.insert(one_of(name, features)); }},
      {"seed", "N", "the first seed (1)",
       [&](Value n) { request.seed = parse_integer("--seed", n, 0, kLargest); }},
      {"count", "N", "how many programs (1000)",
       [&](Value n) { request.count = parse_integer("--count", n, 1, kLargest); }},
      {"print", "", "print the program of --seed instead of running it",
       [&](Value) { request.print = true; }}};
}

int fuzz_main(const std::vector<std::string>& arguments) {
  Request request;
  std::vector<Option> options = options_of(request);
  CampaignOptions campaign;
  add_campaign_options(options, campaign);
  // Most programs are in ash's dialect, so bash is no default candidate here.
  campaign.lab.candidates.resize(1);
  std::set<std::string> given;
  note_given(options, given);
  const std::vector<std::string> operands = parse_options(arguments, kUsage, options);
  if (!operands.empty()) throw UsageError("fuzz takes no operand: " + quote_word(operands.front()));
  if (request.is_posix() && request.grammars[0] == "processes")
    throw UsageError("--grammar processes has only the dialect ash");
  if (!request.is_posix() && !request.without.empty()) throw UsageError("--without needs --dialect posix");
  if (request.is_posix() && !given.contains("candidate"))
    campaign.lab.candidates[0].command.insert(campaign.lab.candidates[0].command.end(), {"-o", "posix"});
  seat_voters(campaign.lab);

  std::vector<std::string> notes;
  for (const Lack& lack : request.is_posix() ? probe_features(campaign.lab) : std::vector<Lack>()) {
    request.without.insert(lack.feature);
    notes.push_back(lack.note);
  }
  if (request.print) {
    fmt::print("{}", generate(request, request.grammars[0], request.seed));
    return 0;
  }
  std::int64_t count = request.count.value_or(kUsualCount);
  if (!campaign.findings.empty()) {
    if (!campaign.budget) campaign.budget = kUsualBudget;
    // Shrinking runs each divergence many times more.
    if (!given.contains("confirm")) campaign.lab.confirmations = 1;
    campaign.may_stop_early = !request.count && campaign.shards == 1;
    if (campaign.may_stop_early) count = kMostForFindings;
    if (campaign.may_stop_early && !given.contains("grammar")) request.grammars.emplace_back("checks");
  }
  return run_campaign(campaign, {.open = [&] { return programs(request, count); },
                                 .reproduce = [&](const Case& test) { return arguments_for(request, test); },
                                 .notes = [&] { return notes; },
                                 .subject =
                                     [&] {
                                       return fmt::format(
                                           "generated programs in the dialect {}, from seed {}",
                                           request.dialect, request.seed);
                                     }});
}

const Registered<Subcommand> kFuzz({"fuzz", "compare the shells on generated programs", fuzz_main});

}  // namespace
}  // namespace simi::difftest
