// `simi-difftest fuzz`: compares the shells on generated programs.
#include <fmt/core.h>

#include "difftest/cases/text.h"
#include "difftest/cli/campaign.h"
#include "difftest/cli/registry.h"
#include "difftest/generate/program.h"

namespace simi::difftest {
namespace {

constexpr std::string_view kNamePrefix = "fuzz/";
constexpr std::int64_t kLargest = 1'000'000'000'000'000;

constexpr const char* kUsage = R"(Usage: simi-difftest fuzz [OPTION...]
Compares simi, or the given candidates, with the control on generated programs, one for each seed.)";

CaseSource programs(std::int64_t first, std::int64_t count) {
  return [seed = first, end = first + count]() mutable -> std::optional<Case> {
    if (seed == end) return std::nullopt;
    const std::int64_t current = seed++;
    return parse_case(fmt::format("{}{}", kNamePrefix, current), generate_program(current));
  };
}

int fuzz_main(const std::vector<std::string>& arguments) {
  std::int64_t seed = 1;
  std::int64_t count = 1000;
  bool print = false;
  std::vector<Option> options = {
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
    fmt::print("{}", generate_program(seed));
    return 0;
  }
  const auto reproduce = [](const Case& test) -> std::vector<std::string> {
    return {"fuzz", "--seed", test.name.substr(kNamePrefix.size()), "--count", "1"};
  };
  return run_campaign(campaign, {[&] { return programs(seed, count); }, reproduce});
}

const Registered<Subcommand> kFuzz({"fuzz", "compare the shells on generated programs", fuzz_main});

}  // namespace
}  // namespace simi::difftest
