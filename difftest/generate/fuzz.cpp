// `simi-difftest fuzz`: compares the shells on generated programs.
#include <fmt/core.h>

#include "difftest/cases/text.h"
#include "difftest/cli/campaign.h"
#include "difftest/cli/registry.h"
#include "difftest/generate/program.h"

namespace simi::difftest {
namespace {

constexpr std::int64_t kLargest = 1'000'000'000'000'000;

constexpr const char* kUsage = R"(Usage: simi-difftest fuzz [OPTION...]
Compares simi, or the given candidates, with the control on generated programs, one for each seed.)";

struct Generator {
  std::string_view grammar;
  std::string_view name_prefix;
  std::string (*generate)(std::uint64_t seed);
};

constexpr Generator kGenerators[] = {{"language", "fuzz/", generate_program},
                                     {"processes", "fuzz/processes/", generate_process_program}};

const Generator* find_generator(const std::string& grammar) {
  for (const Generator& generator : kGenerators) {
    if (generator.grammar == grammar) return &generator;
  }
  throw UsageError("--grammar takes language or processes, not " + quote_word(grammar));
}

CaseSource programs(const Generator* generator, std::int64_t first, std::int64_t count) {
  return [generator, seed = first, end = first + count]() mutable -> std::optional<Case> {
    if (seed == end) return std::nullopt;
    const std::int64_t current = seed++;
    return parse_case(fmt::format("{}{}", generator->name_prefix, current), generator->generate(current));
  };
}

int fuzz_main(const std::vector<std::string>& arguments) {
  const Generator* generator = kGenerators;
  std::int64_t seed = 1;
  std::int64_t count = 1000;
  bool print = false;
  std::vector<Option> options = {
      {"grammar", "NAME", "language (the default) or processes",
       [&](auto& name) { generator = find_generator(name); }},
      {"seed", "N", "the first seed (1)", [&](auto& n) { seed = parse_integer("--seed", n, 0, kLargest); }},
      {"count", "N", "how many programs (1000)",
       [&](auto& n) { count = parse_integer("--count", n, 1, kLargest); }},
      {"print", "", "print the program of --seed and run nothing", [&](auto&) { print = true; }},
  };
  CampaignOptions campaign;
  add_campaign_options(options, campaign);
  // The programs are in ash's dialect, so bash is no default candidate here.
  campaign.lab.candidates.resize(1);
  const std::vector<std::string> operands = parse_options(arguments, kUsage, options);
  if (!operands.empty()) throw UsageError("fuzz takes no operand: " + quote_word(operands.front()));
  if (print) {
    fmt::print("{}", generator->generate(seed));
    return 0;
  }
  const auto reproduce = [&](const Case& test) {
    std::vector<std::string> words = {"fuzz", "--seed", test.name.substr(generator->name_prefix.size()),
                                      "--count", "1"};
    if (generator != kGenerators) words.insert(words.end(), {"--grammar", std::string(generator->grammar)});
    return words;
  };
  return run_campaign(campaign, {[&] { return programs(generator, seed, count); }, reproduce});
}

const Registered<Subcommand> kFuzz({"fuzz", "compare the shells on generated programs", fuzz_main});

}  // namespace
}  // namespace simi::difftest
