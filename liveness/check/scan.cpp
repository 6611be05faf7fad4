#include "liveness/check/scan.h"

#include <fmt/format.h>

#include <algorithm>

#include "liveness/check/rule.h"
#include "script_reader/findings.h"
#include "script_reader/text.h"

namespace simi::liveness {
namespace {

constexpr std::ptrdiff_t kFreeSteps = 4 << 20;
constexpr std::ptrdiff_t kStepsForEachByte = 8;

std::vector<Hit> apply_rules(std::string_view text, OptionalRules rules) {
  if (text.find('\0') != std::string_view::npos)
    return {{0, kUnchecked, "it holds NUL bytes: binary data, or UTF-16"}};
  const Script script(text);
  if (const auto& error = script.error()) return {{error->offset, kUnchecked, error->message}};
  Hits hits{.steps_left = kFreeSteps + kStepsForEachByte * std::ssize(text)};
  find_unbounded_network(script, hits);
  find_unsupervised_spawns(script, hits);
  if (rules.polls) find_unbounded_polls(script, text, hits);
  if (rules.waits) find_unbounded_waits(script, hits);
  std::ranges::stable_sort(hits.list, {}, &Hit::offset);
  if (hits.too_deep) return {{0, kUnchecked, kTooDeep}};
  if (hits.steps_left < 0) return {{0, kUnchecked, "too many loops nest or call the same functions"}};
  return std::move(hits.list);
}

}  // namespace

bool OptionalRules::enable(std::string_view rule) {
  polls = polls || rule == kUnboundedPoll;
  waits = waits || rule == kUnboundedWait;
  return std::ranges::count(kRules, rule) > 0;
}

std::string rule_names() { return fmt::format("{}", fmt::join(kRules, ", ")); }

std::vector<Finding> scan(const std::string& path, std::string_view text, OptionalRules rules) {
  std::vector<Finding> findings;
  reader::Locator locator(text);
  reader::Acceptances comments(text);
  for (Hit& hit : apply_rules(text, rules)) {
    const auto [line, column] = locator.at(hit.offset);
    if (hit.kind == kUnchecked || !comments.accept(line, hit.kind))
      findings.push_back({path, line, column, hit.kind, std::move(hit.message)});
  }
  return findings;
}

}  // namespace simi::liveness
