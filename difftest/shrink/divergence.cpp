#include "difftest/shrink/divergence.h"

#include <algorithm>

#include "difftest/compare/judge.h"
#include "difftest/compare/lanes.h"
#include "difftest/sandbox/job.h"
#include "difftest/shrink/traits.h"

namespace simi::difftest {
namespace {

using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

bool hangs(const Observation& seen) { return seen.ending == Ending::kTimedOut; }

std::set<std::string> specific_traits_of(const std::string& script) {
  std::set<std::string> names;
  for (const Trait& trait : traits_of(script)) {
    if (trait.tier == Tier::kSpecific) names.insert(trait.name);
  }
  return names;
}

// Each complaint from its last colon on.
std::set<std::string> reasons_in(const std::set<std::string>& complaints) {
  std::set<std::string> reasons;
  for (const std::string& complaint : complaints) reasons.insert(complaint.substr(complaint.rfind(':') + 1));
  return reasons;
}

}  // namespace

bool is_suspect(const Comparison& comparison, std::size_t shell) {
  const Verdict verdict = comparison.judgements[shell - 1].verdict;
  const Ending ending = comparison.observations[shell].ending;
  const bool fails_alone = comparison.observations[0].ending == Ending::kFinished &&
                           ending != Ending::kFinished && ending != Ending::kNotRun;
  return verdict == Verdict::kDiverge || verdict == Verdict::kSplit || fails_alone;
}

TimedObservation observe_timed(Worker& worker, const Case& test, std::size_t shell) {
  const auto start = Clock::now();
  Observation seen = worker.observe(test, shell);
  return {std::move(seen), std::chrono::ceil<milliseconds>(Clock::now() - start)};
}

Sighting sighting_of(TimedObservation reference, TimedObservation suspect) {
  const milliseconds time = hangs(suspect.seen) ? reference.time : std::max(reference.time, suspect.time);
  return {std::move(reference.seen), std::move(suspect.seen), time};
}

Divergence::Divergence(std::span<Worker> workers, Case test, std::string prefix, std::string script,
                       Parties parties, Sighting first, const ReduceOptions& options)
    : workers_(workers),
      test_(std::move(test)),
      prefix_(std::move(prefix)),
      parties_(std::move(parties)),
      options_(options) {
  first.reference = as_compared(test_.policy.ignores, std::move(first.reference));
  first.suspect = as_compared(test_.policy.ignores, std::move(first.suspect));
  anchor(std::move(script), std::move(first));
}

Reduction Divergence::shrink() {
  const std::string original = script_;
  const Sighting first = best_;
  Reduction result = reduce(original, *this, options_);
  if (result.end != Reduction::End::kFinished || !hangs(best_.suspect)) return result;
  is_patient_ = true;
  try {
    const bool still_hangs = hangs(workers_[0].observe(trial(test_, script_), parties_.suspect));
    is_patient_ = !still_hangs;
    if (still_hangs) return result;
  } catch (const Interrupted&) {
    return {script_, Reduction::End::kInterrupted};
  }
  anchor(original, first);
  return reduce(original, *this, options_);
}

bool Divergence::try_world(Case test) {
  std::optional<Sighting> seen = run(trial(test, script_), Likeness::kExact, 0);
  if (!seen) return false;
  test_ = std::move(test);
  anchor(script_, *std::move(seen));
  return true;
}

Case Divergence::best_case() const {
  Case test = trial(test_, script_);
  test.directives.timeout = test_.directives.timeout;
  return test;
}

bool Divergence::holds(const std::string& script, Likeness likeness, unsigned lane) {
  // A cut that makes a new operator or option may as well make a new difference.
  if (likeness == Likeness::kSimilar && adds_a_trait(script)) likeness = Likeness::kExact;
  const Case test = trial(test_, script);
  std::optional<Sighting> seen = run(test, likeness, lane);
  if (!seen) return false;
  // Again, so that a cut that makes a race is not taken by luck. Findings are confirmed once, at their end.
  if (!options_.is_canonical && !hangs(seen->suspect)) {
    const std::optional<Sighting> again = run(test, likeness, lane);
    if (!again || symptom_of(again->reference, again->suspect) != symptom_of(seen->reference, seen->suspect))
      return false;
  }
  const std::lock_guard lock(mutex_);
  held_.insert_or_assign(script, *std::move(seen));
  return true;
}

void Divergence::adopt(const std::string& script) {
  anchor(script, std::move(held_.at(script)));
  held_.clear();
}

std::optional<std::pair<std::string, std::string>> Divergence::outputs(const std::string& script) {
  constexpr int kCostOfPrinting = 4;
  const Case test = trial(test_, script, kCostOfPrinting);
  const std::size_t shells[] = {parties_.references[0], parties_.suspect};
  std::string printed[2];
  const unsigned lanes = std::min(options_.lanes, 2U);
  in_lanes(lanes, [&](unsigned lane) {
    for (unsigned side = lane; side < 2; side += lanes)
      printed[side] = observe(test, shells[side], lane).seen.output;
  });
  return std::pair(std::move(printed[0]), std::move(printed[1]));
}

void Divergence::anchor(std::string script, Sighting sighting) {
  script_ = std::move(script);
  best_ = std::move(sighting);
  symptom_ = symptom_of(best_.reference, best_.suspect);
  complaints_ = complaints_of(best_.reference);
  specific_traits_ = specific_traits_of(script_);
}

// Many cuts make a loop endless, and each would cost the whole timeout.
Case Divergence::trial(Case world, const std::string& script, int slack) const {
  const milliseconds allowed = slack * world.directives.timeout.value_or(workers_[0].lab().options().timeout);
  world.replace_script(prefix_ + script + (script.ends_with('\n') ? "" : "\n"));
  // In a hurry, a suspect that is only slow would seem to hang as it did before.
  world.directives.timeout =
      is_hurried && !hangs(best_.suspect)
          ? hurried_timeout(best_.time, allowed, options_.deadline)
          : trial_timeout(is_patient_ ? allowed : slack * best_.time, allowed, options_.deadline);
  return world;
}

TimedObservation Divergence::observe(const Case& test, std::size_t shell, unsigned lane) const {
  TimedObservation timed = observe_timed(workers_[lane], test, shell);
  timed.seen = as_compared(test_.policy.ignores, std::move(timed.seen));
  return timed;
}

std::optional<Sighting> Divergence::run(const Case& test, Likeness likeness, unsigned lane) const {
  TimedObservation reference = observe(test, parties_.references[0], lane);
  if (!is_sound(reference.seen, likeness)) return std::nullopt;
  Sighting seen = sighting_of(std::move(reference), observe(test, parties_.suspect, lane));
  // The end of the budget is no hang.
  if (hangs(seen.suspect) && Clock::now() >= options_.deadline) return std::nullopt;
  const Symptom symptom = symptom_of(seen.reference, seen.suspect);
  if (symptom != symptom_ && (likeness == Likeness::kExact || !is_similar(seen, symptom)))
    return std::nullopt;
  for (const std::size_t witness : std::span(parties_.references).subspan(1)) {
    if (symptom_of(seen.reference, observe(test, witness, lane).seen) != Symptom()) return std::nullopt;
  }
  return seen;
}

// A new complaint means that the cut broke the script, and shells differ most on broken scripts. Some name
// the function or file that they are about, and a canonical form may change those names.
bool Divergence::is_sound(const Observation& reference, Likeness likeness) const {
  if (reference.ending != Ending::kFinished) return false;
  const std::set<std::string> complaints = complaints_of(reference);
  if (options_.is_canonical && likeness == Likeness::kSimilar)
    return std::ranges::includes(reasons_in(complaints_), reasons_in(complaints));
  return std::ranges::includes(complaints_, complaints);
}

bool Divergence::is_similar(const Sighting& seen, const Symptom& symptom) const {
  if (symptom.endings || symptom_.endings || symptom == Symptom()) return false;
  if (!seen.suspect.errors.empty() && best_.suspect.errors.empty()) return false;
  // Which status a failure has is mostly left to the shell.
  const auto both_fail = [](const Symptom& of) {
    return of.statuses && of.statuses->first && of.statuses->second;
  };
  if (both_fail(symptom) && symptom.statuses != symptom_.statuses) return false;
  if (!options_.is_canonical && !same_columns(symptom, symptom_)) return false;
  if (symptom.output == symptom_.output)
    return symptom.output || !symptom_.path || symptom.path == symptom_.path;
  // What is left must not be a difference that the script had all along, behind its first.
  if (symptom.output)
    return !came_later(seen.reference.output, seen.suspect.output, best_.reference.output,
                       best_.suspect.output);
  return (!symptom.statuses || symptom.statuses != symptom_.statuses) &&
         (!symptom.path || symptom.path != symptom_.path);
}

bool Divergence::adds_a_trait(const std::string& script) const {
  return !std::ranges::includes(specific_traits_, specific_traits_of(script));
}

}  // namespace simi::difftest
