#include "difftest/cases/directives.h"

#include <algorithm>

namespace simi::difftest {
namespace {

template <typename Value>
void take(std::optional<Value>& own, const std::optional<Value>& base) {
  if (!own) own = base;
}

template <typename Item>
void take(std::vector<Item>& own, const std::vector<Item>& base) {
  own.insert(own.begin(), base.begin(), base.end());
}

// The first reply that fits is used, so here the base comes last.
void take_recorders(Directives& own, const Directives& base) {
  for (const Recorder& recorder : base.recorders) {
    if (std::ranges::count(own.real_commands, recorder.command) > 0) continue;
    const auto namesake = std::ranges::find(own.recorders, recorder.command, &Recorder::command);
    if (namesake == own.recorders.end()) {
      own.recorders.push_back(recorder);
    } else {
      namesake->replies.insert(namesake->replies.end(), recorder.replies.begin(), recorder.replies.end());
    }
  }
}

}  // namespace

Directives merge(Directives own, const Directives& base) {
  take(own.timeout, base.timeout);
  take(own.rules, base.rules);
  if (own.via == Via::kParser || base.via == Via::kParser)
    return {.via = Via::kParser, .timeout = own.timeout, .rules = std::move(own.rules)};
  take(own.via, base.via);
  take(own.path, base.path);
  take(own.starts_beside_script, base.starts_beside_script);
  take(own.as_root, base.as_root);
  take(own.arguments, base.arguments);
  take(own.input, base.input);
  take(own.control_defect, base.control_defect);
  take(own.environment, base.environment);
  take(own.files, base.files);
  take(own.real_commands, base.real_commands);
  take_recorders(own, base);
  take(own.ignored_names, base.ignored_names);
  take(own.expectations, base.expectations);
  take(own.candidate_arguments, base.candidate_arguments);
  take(own.home, base.home);
  return own;
}

}  // namespace simi::difftest
