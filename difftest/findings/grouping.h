// Sorts shrunk scripts by their cause. Nothing but the scripts is known, so the cause is taken to be a trait
// that shrinking could not remove from any of them.
#pragma once

#include <string>
#include <vector>

namespace simi::difftest {

struct Group {
  std::string trait;                 // Empty for scripts that have none.
  std::string cause;                 // All the traits that its members share, for a reader.
  std::vector<std::size_t> members;  // The simplest first.
};

// Every script is in one group.
std::vector<Group> group_by_cause(const std::vector<std::string>& scripts);

}  // namespace simi::difftest
