#include "difftest/compare/vote.h"

#include <algorithm>

namespace simi::difftest {
namespace {

// The candidates that finished, in camps of those that agree, the largest first.
using Camps = std::vector<std::vector<std::size_t>>;

Camps camps_of(const Case& test, std::vector<Runs>& runs) {
  Camps camps;
  std::vector<Observation> results;  // One for each camp.
  for (std::size_t voter = 1; voter < runs.size(); ++voter) {
    if (runs[voter].first().ending != Ending::kFinished) continue;
    Observation seen = as_compared(test, runs[voter].first());
    const auto agrees = [&](const Observation& other) {
      return seen.status == other.status && seen.output == other.output && seen.tree == other.tree;
    };
    const std::size_t camp = std::ranges::find_if(results, agrees) - results.begin();
    if (camp == camps.size()) {
      camps.emplace_back();
      results.push_back(std::move(seen));
    }
    camps[camp].push_back(voter);
  }
  std::ranges::stable_sort(camps, std::greater(), &Camps::value_type::size);
  return camps;
}

bool has_majority(const Camps& camps) {
  return !camps.empty() && camps[0].size() > 1 && (camps.size() == 1 || camps[0].size() > camps[1].size());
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
  const Camps camps = votes ? camps_of(test, runs) : Camps();
  const bool is_split = votes && !test.ignores.control && !has_majority(camps);
  if (!camps.empty()) comparison.references = camps[0];
  Runs& reference = runs[comparison.references[0]];
  for (std::size_t shell = 1; shell < runs.size(); ++shell) {
    comparison.judgements.push_back(is_split ? judge_split(test, runs, camps, shell)
                                             : judge(test, reference, runs[shell]));
  }
  if (!camps.empty()) runs[0].first() = reference.first();
  for (Runs& shell : runs) comparison.observations.push_back(std::move(shell.first()));
  return comparison;
}

}  // namespace simi::difftest
