#include "difftest/report/finding.h"

#include <fmt/core.h>

#include <algorithm>

#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace

std::string FindingGroup::title() const {
  return fmt::format("{}, {}{}{}: {}", shell, counted(count(), "case"),
                     presumed_cases.empty() ? "" : fmt::format(" ({} presumed)", presumed_cases.size()),
                     verdict == "DIVERGE" ? "" : ", " + verdict, cause);
}

void Findings::add(const Findings& other) {
  out_of_time += other.out_of_time;
  unsteady += other.unsteady;
  const std::size_t earlier = groups.size();
  for (const FindingGroup& group : other.groups) {
    const auto same = std::find_if(groups.begin(), groups.begin() + earlier, [&](const FindingGroup& one) {
      return one.shell == group.shell && one.verdict == group.verdict && one.cause == group.cause;
    });
    if (same == groups.begin() + earlier) {
      groups.push_back(group);
      continue;
    }
    append(same->cases, group.cases);
    append(same->presumed_cases, group.presumed_cases);
    if (group.script != same->script) same->other_scripts.push_back(group.script);
    append(same->other_scripts, group.other_scripts);
  }
  std::ranges::stable_sort(groups, std::greater(), &FindingGroup::count);
}

std::string Findings::overview() const {
  std::size_t total = out_of_time + unsteady;
  for (const FindingGroup& group : groups) total += group.count();
  std::string text =
      fmt::format("{} from {}", counted(groups.size(), "finding"), counted(total, "new divergence"));
  if (out_of_time > 0) text += fmt::format("; {} not shrunk in the time (--budget)", out_of_time);
  if (unsteady > 0) text += fmt::format("; {} did not show again as a script of its own", unsteady);
  return text;
}

}  // namespace simi::difftest
