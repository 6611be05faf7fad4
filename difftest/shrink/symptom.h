// What it means for two scripts to diverge in the same way.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "difftest/sandbox/observation.h"

namespace simi::difftest {

// Each member is empty if that column agrees; a pair is the control's side and the candidate's.
struct Symptom {
  std::optional<std::pair<Ending, Ending>> endings;  // Set if a run did not finish; no other member is, then.
  std::optional<std::pair<int, int>> statuses;
  // The first lines that differ, less what they have in common at both ends.
  std::optional<std::pair<std::string, std::string>> output;
  std::optional<std::string> path;  // The first name at which the trees differ.

  bool operator==(const Symptom&) const = default;
};

Symptom symptom_of(const Observation& control, const Observation& candidate);

bool same_columns(const Symptom& one, const Symptom& other);

// Whether the first lines in which two outputs differ stood, in two earlier outputs, after their first
// difference.
bool came_later(std::string_view left, std::string_view right, std::string_view earlier_left,
                std::string_view earlier_right);

// The lines of standard error without their numbers, which change as lines are cut.
std::set<std::string> complaints_of(const Observation& observation);

}  // namespace simi::difftest
