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
has enough divergences of every candidate. The budget is then 60 seconds unless one is given.)";

struct Request {
  std::string grammar = "language";
  std::string dialect = "ash";
  std::set<std::string> without;  // Optional features.
  std::int64_t seed = 1;
  std::optional<std::int64_t> count;
  bool print = false;

  [[nodiscard]] bool is_posix() const { return dialect != "ash"; }
  [[nodiscard]] std::string name_prefix() const {
    return is_posix() ? "fuzz/" + dialect + '/' : grammar == "language" ? "fuzz/" : "fuzz/" + grammar + '/';
  }
};

std::string generate(const Request& request, std::uint64_t seed) {
  if (!request.is_posix())
    return request.grammar == "language" ? generate_program(seed) : generate_process_program(seed);
  std::vector<std::string> features;
  for (const OptionalFeature& feature : kOptionalFeatures) {
    const bool in_dialect = feature.name != kLocalFeature || request.dialect == "posix+local";
    if (in_dialect && !request.without.contains(std::string(feature.name)))
      features.emplace_back(feature.name);
  }
  return generate_posix_program(seed, features);
}

CaseSource programs(const Request& request, std::int64_t count) {
  return [&request, seed = request.seed, end = request.seed + count]() mutable -> std::optional<Case> {
    if (seed == end) return std::nullopt;
    const std::int64_t current = seed++;
    return parse_case(fmt::format("{}{}", request.name_prefix(), current), generate(request, current));
  };
}

std::vector<std::string> arguments_for(const Request& request, const Case& test) {
  std::vector<std::string> words = {"fuzz", "--seed", test.name.substr(request.name_prefix().size()),
                                    "--count", "1"};
  if (request.grammar != "language") words.insert(words.end(), {"--grammar", request.grammar});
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
  return {
      {"grammar", "NAME", "language (the default) or processes",
       [&](Value name) {
         request.grammar = one_of(name, {"language", "processes"});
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
  if (request.is_posix() && request.grammar != "language")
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
    fmt::print("{}", generate(request, request.seed));
    return 0;
  }
  std::int64_t count = request.count.value_or(kUsualCount);
  if (!campaign.findings.empty()) {
    if (!campaign.budget) campaign.budget = kUsualBudget;
    // Shrinking runs each divergence many times more.
    if (!given.contains("confirm")) campaign.lab.confirmations = 1;
    campaign.may_stop_early = !request.count && campaign.shards == 1;
    if (campaign.may_stop_early) count = kMostForFindings;
  }
  return run_campaign(campaign, {.open = [&] { return programs(request, count); },
                                 .reproduce = [&](const Case& test) { return arguments_for(request, test); },
                                 .notes = [&] { return notes; }});
}

const Registered<Subcommand> kFuzz({"fuzz", "compare the shells on generated programs", fuzz_main});

}  // namespace
}  // namespace simi::difftest
