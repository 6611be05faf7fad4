#include "difftest/survey/census.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "script_reader/printable.h"

namespace simi::difftest::survey {
namespace {

using reader::kCategoryCount;
using reader::printable;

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

}  // namespace

void Census::add(const reader::FoundScript& script, const reader::Usage& usage,
                 const std::set<std::string>& functions) {
  const std::string name = printable(script.path);
  if (!script.error.empty()) return failures_.push_back({name, 0, printable(script.error)});
  if (usage.error) {
    const char* hint = script.text.find("\r\n") != std::string::npos ? "; it has CRLF line ends" : "";
    failures_.push_back({name, usage.error->line, printable(usage.error->message) + hint});
  }
  std::map<std::pair<reader::Category, std::string_view>, std::size_t> counts;
  for (const reader::Use& use : usage.uses) ++counts[{use.category, use.name}];
  for (const auto& [command, uses] : usage.calls) {
    if (!usage.shares_functions || !functions.contains(command))
      counts[{reader::Category::kExternal, command}] += uses;
  }
  for (const auto& [feature, uses] : counts) {
    Tally& tally = tallies_.at(static_cast<std::size_t>(feature.first))[printable(feature.second)];
    tally.uses += uses;
    if (tally.scripts++ == 0) tally.example = name;
  }
}

void Census::print_tables_and_failures() const {
  for (std::size_t category = 0; category < kCategoryCount; ++category) {
    std::vector<std::pair<std::string, Tally>> rows(tallies_[category].begin(), tallies_[category].end());
    if (rows.empty()) continue;
    std::ranges::stable_sort(rows, std::greater(), [](auto& row) { return row.second.scripts; });
    fmt::print("{} ({})\n{:>8} {:>7}  {:<24} {}\n", kHeadings[category].title, rows.size(), "scripts", "uses",
               "name", "for example in");
    for (const auto& [name, tally] : rows)
      fmt::print("{:>8} {:>7}  {:<24} {}\n", tally.scripts, tally.uses, name, tally.example);
    fmt::print("\n");
  }
  for (const auto& [script, line, message] : failures_)
    fmt::print("{}: {}{}\n", script, line ? fmt::format("line {}: ", line) : "", message);
}

void Census::add_failures_to(nlohmann::ordered_json& report) const {
  auto& list = report["failures"] = nlohmann::ordered_json::array();
  for (const auto& [script, line, message] : failures_)
    list.push_back({{"script", script}, {"line", line}, {"message", message}});
}

void Census::add_tables_to(nlohmann::ordered_json& report) const {
  for (std::size_t category = 0; category < kCategoryCount; ++category) {
    auto& table = report[kHeadings[category].key] = nlohmann::ordered_json::array();
    for (const auto& [name, tally] : tallies_[category])
      table.push_back(
          {{"name", name}, {"scripts", tally.scripts}, {"uses", tally.uses}, {"example", tally.example}});
  }
}

}  // namespace simi::difftest::survey
