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

  // A rule asks before it descends: its frames may be larger than those with which the parser got here.
  bool may_descend() {
    too_deep = too_deep || stack_is_low();
    return !too_deep;
  }
};

void find_unbounded_network(const Script& script, Hits& hits);
void find_unsupervised_spawns(const Script& script, Hits& hits);

}  // namespace simi::liveness
