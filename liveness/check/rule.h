// What the rules of liveness-check have in common, and the rules themselves.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/script.h"
#include "shell/syntax/walk.h"
#include "shell/sys/stack.h"

namespace simi::liveness {

// A finding before its line and column are known.
struct Hit {
  std::uint32_t offset;
  std::string_view kind;
  std::string message;
};

struct Hits {
  std::vector<Hit> list;
  bool too_deep = false;
  std::ptrdiff_t steps_left = 0;

  // A rule asks before it descends: its frames may be larger than those with which the parser got here.
  bool may_descend() {
    too_deep = too_deep || stack_is_low();
    return !too_deep;
  }

  // A rule that reads a part of the script more than once asks first, which keeps its time linear.
  bool may_spend(std::size_t steps) {
    steps_left -= static_cast<std::ptrdiff_t>(steps);
    return steps_left >= 0;
  }
};

void find_unbounded_network(const Script& script, Hits& hits);
void find_unbounded_polls(const Script& script, std::string_view text, Hits& hits);
void find_unbounded_waits(const Script& script, Hits& hits);
void find_unsupervised_spawns(const Script& script, Hits& hits);

}  // namespace simi::liveness
