#include "difftest/shrink/symptom.h"

#include <algorithm>
#include <string_view>

#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

std::pair<std::string, std::string> first_difference(std::string_view left, std::string_view right) {
  const std::size_t common = std::ranges::mismatch(left, right).in1 - left.begin();
  for (std::string_view* side : {&left, &right}) {
    side->remove_prefix(common);
    if (const std::size_t newline = side->find('\n'); newline != std::string_view::npos) {
      *side = side->substr(0, newline + 1);
    }
  }
  while (!left.empty() && !right.empty() && left.back() == right.back()) {
    left.remove_suffix(1);
    right.remove_suffix(1);
  }
  return {std::string(left), std::string(right)};
}

std::size_t start_of_differing_line(std::string_view left, std::string_view right) {
  return left.substr(0, std::ranges::mismatch(left, right).in1 - left.begin()).rfind('\n') + 1;
}

std::optional<std::string> first_difference(const Tree& left, const Tree& right) {
  const auto [in_left, in_right] = std::ranges::mismatch(left, right);
  if (in_left == left.end()) return in_right == right.end() ? std::nullopt : std::optional(in_right->first);
  return in_right == right.end() ? in_left->first : std::min(in_left->first, in_right->first);
}

}  // namespace

Symptom symptom_of(const Observation& control, const Observation& candidate) {
  if (control.ending != Ending::kFinished || candidate.ending != Ending::kFinished) {
    return {.endings = {{control.ending, candidate.ending}}};
  }
  Symptom symptom{.path = first_difference(control.tree, candidate.tree)};
  if (control.status != candidate.status) symptom.statuses = {control.status, candidate.status};
  if (control.output != candidate.output) symptom.output = first_difference(control.output, candidate.output);
  return symptom;
}

bool same_columns(const Symptom& one, const Symptom& other) {
  return one.statuses.has_value() == other.statuses.has_value() &&
         one.output.has_value() == other.output.has_value() && one.path.has_value() == other.path.has_value();
}

bool came_later(std::string_view left, std::string_view right, std::string_view earlier_left,
                std::string_view earlier_right) {
  const std::size_t start = start_of_differing_line(left, right);
  const std::size_t earlier_start = start_of_differing_line(earlier_left, earlier_right);
  const auto stood_later = [&](std::string_view output, std::string_view earlier) {
    const std::string line(output.substr(start, output.find('\n', start) - start));
    return earlier.find('\n' + line + (start < output.size() ? "\n" : ""), earlier_start) !=
           std::string_view::npos;
  };
  return stood_later(left, earlier_left) && stood_later(right, earlier_right);
}

std::set<std::string> complaints_of(const Observation& observation) {
  std::set<std::string> complaints;
  for (std::string_view line : split_lines(observation.errors)) {
    std::string complaint(line);
    std::erase_if(complaint, [](char c) { return c >= '0' && c <= '9'; });
    complaints.insert(std::move(complaint));
  }
  return complaints;
}

}  // namespace simi::difftest
