// The cuts that keep a script's shape, and change its numbers, names and line breaks.
#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "difftest/shrink/cuts.h"
#include "difftest/shrink/spans.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

constexpr std::uint64_t kSlowCount = 300;
constexpr std::size_t kMostCountCuts = 60;
// Commands stay on lines of their own while there are this few, and share lines up to this width.
constexpr std::size_t kFewLines = 3;
constexpr std::size_t kWidth = 72;

// Offers `smaller(n)` for each number n of at least `least`: in all its places at once, then in each.
template <typename Smaller>
std::vector<Cut> number_cuts(std::string_view text, std::uint64_t least, Smaller smaller) {
  std::map<std::uint64_t, std::vector<Span>, std::greater<>> places;
  for (const Span span : names_in(text, whole(text))) {
    const std::string_view digits = text_of(text, span);
    std::uint64_t number = 0;
    if (std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end() && number >= least)
      places[number].push_back(span);
  }
  std::vector<Cut> cuts;
  for (const auto& [number, spans] : places) {
    for (const std::uint64_t other : smaller(number)) {
      Cut everywhere;
      for (const Span span : spans) everywhere.push_back({span, std::to_string(other)});
      cuts.push_back(everywhere);
      for (std::size_t one = 0; spans.size() > 1 && one < spans.size(); ++one)
        cuts.push_back({everywhere[one]});
    }
  }
  return cuts;
}

}  // namespace

// A script with more of such numbers holds data, which is quicker to remove than to lower.
std::vector<Cut> smaller_counts(std::string_view text, const Script& /*parsed*/) {
  std::vector<Cut> cuts = number_cuts(text, kSlowCount, [](std::uint64_t) {
    return std::vector<std::uint64_t>{1, 2, 10};
  });
  if (cuts.size() > kMostCountCuts) return {};
  // A loop's bound and the round that it waits for must fall together.
  std::map<std::string, std::map<uint32_t, Edit>> by_number;
  for (const Cut& cut : cuts) {
    for (const Edit& edit : cut) by_number[edit.text][edit.span.begin] = edit;
  }
  std::vector<Cut> together;
  for (const auto& [number, edits] : by_number) {
    Cut& cut = together.emplace_back();
    for (const auto& [place, edit] : edits) cut.push_back(edit);
  }
  cuts.insert(cuts.begin(), together.begin(), together.end());
  return cuts;
}

// Repeated, the steps towards the number itself find a threshold as a binary search would.
std::vector<Cut> smaller_numbers(std::string_view text, const Script& /*parsed*/) {
  return number_cuts(text, 3, [](std::uint64_t number) {
    std::vector<std::uint64_t> smaller{1, 2};
    for (std::uint64_t step = number / 2; number >= 10 && step > 0; step /= 2)
      smaller.push_back(number - step);
    return smaller;
  });
}

std::vector<Cut> shorter_names(std::string_view text, const Script& parsed) {
  struct Finder final : Visitor {
    bool enter(const Command& command) override {
      if (command.kind == CommandKind::kFunctionDefinition)
        names.insert(command.as<FunctionDefinition>().name);
      if (command.kind == CommandKind::kFor) names.insert(command.as<ForLoop>().name->name());
      if (command.kind != CommandKind::kSimple) return true;
      for (const Assignment& assignment : command.as<SimpleCommand>().assignments())
        names.insert(assignment.name->name());
      return true;
    }
    std::set<std::string_view> names;
  } finder;
  for (const Command* command : parsed.commands()) walk(*command, finder);
  std::map<std::string_view, Cut> places;
  for (const Span span : names_in(text, whole(text))) places[text_of(text, span)].push_back({span});
  std::vector<Cut> cuts;
  const std::string_view letters = "vwxyzfgh";
  const auto unused = std::ranges::find_if(letters, [&](const char& c) { return !places.contains({&c, 1}); });
  if (unused == letters.end()) return cuts;
  for (const std::string_view name : finder.names) {
    if (name.size() == 1 && name[0] >= 'a') continue;
    for (Edit& edit : cuts.emplace_back(places[name])) edit.text = *unused;
  }
  return cuts;
}

std::vector<Cut> joined_lines(std::string_view text, const Script& parsed) {
  const bool is_long =
      static_cast<std::size_t>(std::ranges::count(text, '\n')) + !text.ends_with('\n') > kFewLines;
  std::vector<Cut> cuts;
  for (std::size_t begin = 0, end = 0; (end = text.find('\n', begin)) < text.size() - 1; begin = end + 1) {
    const auto encloses = [&](const Command* command) {
      return command->span.begin < end && end < command->span.end;
    };
    const std::size_t joined = std::min(text.find('\n', end + 1), text.size()) - begin;
    if (joined > kWidth || (!is_long && std::ranges::none_of(parsed.commands(), encloses))) continue;
    const Span gap{static_cast<uint32_t>(end),
                   static_cast<uint32_t>(std::min(text.find_first_not_of(" \t", end + 1), text.size()))};
    for (const char* separator : {"; ", " "}) cuts.push_back({{gap, separator}});
  }
  return cuts;
}

}  // namespace simi::difftest
