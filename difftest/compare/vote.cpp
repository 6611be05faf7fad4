#include "difftest/compare/vote.h"

#include <algorithm>

namespace simi::difftest {
namespace {

// The candidates that finished, in camps of those that agree, the largest first.
using Camps = std::vector<std::vector<std::size_t>>;

Camps camps_of(std::vector<Runs>& runs, const std::function<bool(Runs&, Runs&)>& agree) {
  Camps camps;
  for (std::size_t voter = 1; voter < runs.size(); ++voter) {
    if (runs[voter].first().ending != Ending::kFinished) continue;
    const auto camp =
        std::ranges::find_if(camps, [&](const auto& other) { return agree(runs[other[0]], runs[voter]); });
    (camp == camps.end() ? camps.emplace_back() : *camp).push_back(voter);
  }
  std::ranges::stable_sort(camps, std::greater(), &Camps::value_type::size);
  return camps;
}

bool has_majority(const Camps& camps) {
  return !camps.empty() && camps[0].size() > 1 && (camps.size() == 1 || camps[0].size() > camps[1].size());
}

// A timestamp puts each shell in a camp of its own, so without a majority the noise is set aside.
Camps form_camps(const Case& test, std::vector<Runs>& runs) {
  Camps camps = camps_of(runs, [&](Runs& one, Runs& other) {
    const Observation left = as_compared(test.policy.ignores, one.first());
    const Observation right = as_compared(test.policy.ignores, other.first());
    return left.status == right.status && left.output == right.output && left.tree == right.tree;
  });
  if (has_majority(camps) || test.policy.ignores.control) return camps;
  const Case compared{.directives = {.via = test.via()}, .policy = test.policy};
  return camps_of(runs, [&](Runs& one, Runs& other) {
    return judge(compared, one, other).verdict == Verdict::kPass &&
           judge(compared, other, one).verdict == Verdict::kPass;
  });
}

// Without a majority, a shell that finished is held against one of another camp, to show how they differ.
Judgement judge_split(const Case& test, std::vector<Runs>& runs, const Camps& camps, std::size_t shell) {
  if (runs[shell].first().ending != Ending::kFinished) return judge(test, runs[0], runs[shell]);
  if (camps.size() == 1) return {Verdict::kSplit, "no majority: no other shell finished"};
  Runs& rival = runs[camps[std::ranges::count(camps[0], shell) > 0 ? 1 : 0][0]];
  Judgement judgement = judge(test, rival, runs[shell]);
  if (judgement.verdict == Verdict::kDiverge || judgement.verdict == Verdict::kControlDefect) {
    judgement.verdict = Verdict::kSplit;
    judgement.detail = "no majority; the other shell here is " + rival.shell();
  }
  return judgement;
}

}  // namespace

Comparison judge_all(const Case& test, std::vector<Runs>& runs, bool votes) {
  Comparison comparison;
  const Camps camps = votes ? form_camps(test, runs) : Camps();
  const bool is_split = votes && !test.policy.ignores.control && !has_majority(camps);
  if (!camps.empty()) comparison.references = camps[0];
  Runs& reference = runs[comparison.references[0]];
  for (std::size_t shell = 1; shell < runs.size(); ++shell) {
    comparison.judgements.push_back(is_split ? judge_split(test, runs, camps, shell)
                                             : judge(test, reference, runs[shell]));
  }
  return comparison;
}

void take_observations(std::vector<Runs>& runs, Comparison& comparison) {
  if (comparison.references[0] != 0) runs[0].first() = runs[comparison.references[0]].first();
  for (Runs& shell : runs) comparison.observations.push_back(std::move(shell.first()));
}

}  // namespace simi::difftest
