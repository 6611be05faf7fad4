// What decides when a `while` or `until` loop ends. It follows values through variables, tests, branches and
// the script's own functions, without regard to their order.
#pragma once

#include <map>
#include <string_view>

#include "liveness/check/rule.h"

namespace simi::liveness {

struct LoopFacts {
  bool sleeps = false;
  bool awaits_outside = false;  // A file or a program decides whether it ends well.
  bool is_bounded = false;      // A counter, a clock or the end of its input can end it.
};

struct LoopSetting {
  std::string_view text;                                 // Of the script.
  std::map<std::string_view, const Command*> functions;  // Their bodies.
};

[[nodiscard]] LoopFacts facts_of(const Loop& loop, const LoopSetting& setting, Hits& hits);

}  // namespace simi::liveness
