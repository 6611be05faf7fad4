#include "difftest/compare/judge.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/compare/diff.h"
#include "difftest/compare/shell_messages.h"
#include "difftest/compare/sorting.h"

namespace simi::difftest {
namespace {

using Kind = Expectation::Kind;

Mismatch mismatch_of(const Observation& one, const Observation& other) {
  return {one.status != other.status, one.output != other.output, differing_names(one.tree, other.tree)};
}

// Leaves out the places that differ only in what the shells call their errors and themselves.
void forgive_wording(Mismatch& mismatch, const Observation& one, const Observation& other) {
  const auto agree = [](const std::string& left, const std::string& right) {
    return without_shell_wording(left) == without_shell_wording(right);
  };
  mismatch.output = mismatch.output && !agree(one.output, other.output);
  std::erase_if(mismatch.names, [&](const std::string& name) {
    if (!one.tree.contains(name) || !other.tree.contains(name)) return false;
    const TreeEntry& left = one.tree.at(name);
    const TreeEntry& right = other.tree.at(name);
    return left.type == right.type && left.mode == right.mode && agree(left.content, right.content);
  });
}

std::string without_ignored_space(const Ignored& ignores, std::string text) {
  static const Pattern kWhiteSpace(R"([\s\v]+)", " ");
  if (ignores.white_space) kWhiteSpace.replace_in(text);
  return text;
}

// Whether two outputs differ in no more than the case ignores.
bool agree(const Case& test, const std::string& one, const std::string& other) {
  return without_ignored_space(test.policy.ignores, one) == without_ignored_space(test.policy.ignores, other);
}

void forgive_ignored(Mismatch& mismatch, const Case& test, const Observation& one, const Observation& other) {
  mismatch.status = mismatch.status && !test.policy.ignores.status;
  mismatch.output = mismatch.output && !test.policy.ignores.output && !agree(test, one.output, other.output);
}

Difference in_both_extents(std::string column, const std::function<std::string(Extent)>& diff) {
  Difference difference{std::move(column), diff(Extent::kShort), diff(Extent::kWhole)};
  if (difference.whole == difference.diff) difference.whole.clear();
  return difference;
}

std::vector<Difference> diffs_of(const Mismatch& mismatch, const Observation& reference,
                                 const Observation& seen) {
  std::vector<Difference> diffs;
  if (mismatch.status) diffs.push_back({"status", diff_status(reference.status, seen.status)});
  if (mismatch.output)
    diffs.push_back(in_both_extents("stdout", std::bind_front(diff_text, reference.output, seen.output)));
  if (!mismatch.names.empty()) {
    diffs.push_back(in_both_extents(
        "tree", [&](Extent extent) { return diff_tree(reference.tree, seen.tree, mismatch.names, extent); }));
  }
  return diffs;
}

std::string missed_content(const Expectation& expected, std::string_view content, Extent extent) {
  if (expected.kind == Kind::kEquals) return diff_text(expected.text, content, extent);
  if (Pattern(expected.text).found_in(content)) return {};
  return fmt::format("-a match of {}\n{}", printable(expected.text),
                     content.empty() ? "+nothing\n" : diff_text("", content, extent));
}

// A diff, or nothing if the expectation holds.
std::string missed(const Case& test, const Expectation& expected, const Observation& seen, Extent extent) {
  if (expected.kind == Kind::kStatus) return diff_status(std::stoi(expected.text), seen.status);
  if (expected.kind == Kind::kNonzeroStatus) return seen.status != 0 ? "" : "-nonzero\n+0\n";
  if (expected.kind == Kind::kErrors)
    return agree(test, expected.text, seen.errors) ? "" : diff_text(expected.text, seen.errors, extent);
  if (expected.path.empty() && expected.kind == Kind::kEquals && agree(test, expected.text, seen.output))
    return {};
  if (expected.path.empty()) return missed_content(expected, seen.output, extent);
  const auto found = seen.tree.find(expected.path);
  if (found == seen.tree.end() || found->second.type == FileType::kRemoved) {
    // No call, no log.
    if (expected.path == kCallLog && expected.kind == Kind::kEquals)
      return missed_content(expected, "", extent);
    return expected.kind == Kind::kAbsent ? "" : "-present\n+absent\n";
  }
  const TreeEntry& entry = found->second;
  if (expected.kind == Kind::kExists) return {};
  if (expected.kind == Kind::kAbsent) return "-absent\n+" + describe(entry) + '\n';
  if (entry.type != FileType::kRegular || entry.is_digest)
    return "-a file of at most 1 MiB\n+" + describe(entry) + '\n';
  return missed_content(expected, entry.content, extent);
}

std::string missed_expectations(const Case& test, const Observation& seen, Extent extent = Extent::kShort) {
  std::string diffs;
  for (const Expectation& expected : test.directives.expectations) {
    const std::string diff = missed(test, expected, seen, extent);
    if (diff.empty()) continue;
    const bool of_status = expected.kind == Kind::kStatus || expected.kind == Kind::kNonzeroStatus;
    diffs += fmt::format("@ {}\n{}",
                         of_status                        ? "status"
                         : expected.kind == Kind::kErrors ? "stderr"
                         : expected.path.empty()          ? "stdout"
                                                          : printable(expected.path),
                         diff);
  }
  return diffs;
}

Judgement unfinished(const std::string& who, const Observation& seen) {
  const Verdict verdict = seen.ending == Ending::kTimedOut     ? Verdict::kTimeout
                          : seen.ending == Ending::kCrashed    ? Verdict::kCrash
                          : seen.ending == Ending::kOverflowed ? Verdict::kOverflow
                                                               : Verdict::kError;
  return {verdict, printable(verdict == Verdict::kError ? "could not be run: " + seen.detail
                                                        : who + ' ' + seen.detail)};
}

class Trial {
 public:
  Trial(const Case& test, Runs& control, Runs& candidate)
      : test_(test), control_(control), candidate_(candidate) {}

  Judgement judge() {
    const Observation& reference = control_.first();
    const Observation& seen = candidate_.first();
    if (seen.ending != Ending::kFinished) {
      if (seen.ending != reference.ending || seen.ending == Ending::kNotRun)
        return unfinished(candidate_.shell(), seen);
      Judgement judgement = unfinished(candidate_.shell() + ", like the control,", seen);
      judgement.inconclusive = "neither shell came to its end";
      return judgement;
    }
    candidate_misses_ = missed_expectations(test_, seen);
    if (test_.policy.ignores.control) return judge_alone();
    if (reference.ending != Ending::kFinished) return judge_without_control();
    Judgement judgement = judge_finished();
    if (test_.policy.ignores.errors || agree(test_, reference.errors, seen.errors)) return judgement;
    Difference notice = in_both_extents("stderr", std::bind_front(diff_text, reference.errors, seen.errors));
    judgement.stderr_notice = std::move(notice.diff);
    judgement.whole_stderr_notice = std::move(notice.whole);
    return judgement;
  }

 private:
  [[nodiscard]] bool excuses_control() const {
    return test_.directives.control_defect && candidate_misses_.empty();
  }

  [[nodiscard]] Judgement judge_alone() const {
    if (candidate_misses_.empty()) return {Verdict::kPass};
    return {Verdict::kUnexpected, "the case's expectation is missed", {missed_by_candidate()}};
  }

  Judgement judge_without_control() {
    Judgement judgement = unfinished("the control", control_.first());
    if (judgement.verdict == Verdict::kError || !excuses_control()) return judgement;
    return {Verdict::kControlDefect,
            printable(*test_.directives.control_defect) + " (" + judgement.detail + ')'};
  }

  // Only a line that is steady under both shells counts, so noise in one neither makes a divergence nor hides
  // one in another.
  Judgement judge_finished() {
    // Which status a shell gives for a syntax error is its own choice.
    if (!test_.is_executed() && control_.first().status != 0 && candidate_.first().status != 0)
      return {Verdict::kPass};
    Mismatch first = mismatch_of(control_.first(), candidate_.first());
    if (test_.policy.ignores.wording) forgive_wording(first, control_.first(), candidate_.first());
    forgive_ignored(first, test_, control_.first(), candidate_.first());
    if (first.empty()) return candidate_misses_.empty() ? Judgement{Verdict::kPass} : unexpected();
    if (std::optional<Judgement> failure = failed_repeat()) return *failure;
    const auto sort = [&] {
      return sort_mismatch(first, {control_.first(), control_.steadiness().noise},
                           {candidate_.first(), candidate_.steadiness().noise}, test_.policy.ignores);
    };
    const Sorting sorting = sort();
    const bool has_noise = !control_.steadiness().noise.empty() || !candidate_.steadiness().noise.empty();
    if (!has_noise || (sorting.confirmed.empty() && sorting.unstable.empty())) return judge_sorted(sorting);
    control_.look_closer();
    return failed_repeat().value_or(judge_sorted(sort()));
  }

  std::optional<Judgement> failed_repeat() {
    for (Runs* runs : {&control_, &candidate_}) {
      if (const auto& failure = runs->steadiness().failed_repeat)
        return unfinished("run again, " + title(*runs), *failure);
    }
    return std::nullopt;
  }

  Judgement judge_sorted(const Sorting& sorting) {
    if (!sorting.confirmed.empty())
      return judge_confirmed(diffs_of(sorting.confirmed, sorting.reference, sorting.seen));
    const auto noisy = [&](Verdict verdict, Runs& runs) {
      return Judgement{verdict, title(runs) + " differs from itself when run again",
                       runs.steadiness().example};
    };
    if (!sorting.unstable.empty()) return noisy(Verdict::kUnstable, candidate_);
    if (!candidate_misses_.empty()) return unexpected();
    if (sorting.is_open) return noisy(Verdict::kNondeterministic, control_);
    return {Verdict::kPass, "what changes between the control's own runs was set aside",
            control_.steadiness().example};
  }

  Judgement judge_confirmed(std::vector<Difference> diffs) {
    if (missed_expectations(test_, control_.first()).empty()) return {Verdict::kDiverge, "", diffs};
    if (excuses_control())
      return {Verdict::kControlDefect, printable(*test_.directives.control_defect), diffs};
    if (candidate_misses_.empty())
      return {Verdict::kDiverge, "it is the control that misses the case's expectation", diffs};
    diffs.push_back(missed_by_candidate());
    return {Verdict::kDiverge, "both miss the case's expectation", diffs};
  }

  [[nodiscard]] Difference missed_by_candidate() const {
    return in_both_extents(
        "expectation", [&](Extent extent) { return missed_expectations(test_, candidate_.first(), extent); });
  }

  [[nodiscard]] Judgement unexpected() const {
    return {Verdict::kUnexpected,
            "no steady difference from the control, but the case's expectation is missed",
            {missed_by_candidate()}};
  }

  [[nodiscard]] std::string title(const Runs& runs) const {
    return &runs == &control_ ? "the control" : runs.shell();
  }

  const Case& test_;
  Runs& control_;
  Runs& candidate_;
  std::string candidate_misses_;
};

}  // namespace

Runs::Runs(std::string shell, int repeats, std::function<Observation()> observe)
    : shell_(std::move(shell)), repeats_(repeats), observe_(std::move(observe)), first_(observe_()) {}

Runs::Runs(std::string shell, std::vector<Observation> runs)
    : Runs(std::move(shell), static_cast<int>(runs.size()) - 1,
           [runs, next = std::size_t{0}]() mutable { return std::move(runs.at(next++)); }) {
  has_looked_closer_ = true;
}

const Runs::Steadiness& Runs::steadiness() {
  if (!steadiness_) {
    steadiness_.emplace();
    for (int done = 0; done < repeats_; ++done) repeat();
  }
  return *steadiness_;
}

void Runs::look_closer() {
  constexpr int kMostRepeats = 12;
  using Clock = std::chrono::steady_clock;
  if (std::exchange(has_looked_closer_, true)) return;
  const Clock::time_point end = Clock::now() + std::chrono::seconds(3);
  for (int done = 0; done < kMostRepeats && Clock::now() < end; ++done) repeat();
}

void Runs::repeat() {
  Steadiness& found = *steadiness_;
  if (found.failed_repeat) return;
  Observation again = observe_();
  if (again.ending != Ending::kFinished) {
    found.failed_repeat = std::move(again);
    return;
  }
  if (found.example.empty()) found.example = diffs_of(mismatch_of(first_, again), first_, again);
  found.noise.add(first_, again);
}

Observation as_compared(const Ignored& ignores, Observation seen) {
  if (ignores.status) seen.status = 0;
  seen.output = ignores.output ? "" : without_ignored_space(ignores, std::move(seen.output));
  if (!ignores.wording) return seen;
  seen.output = without_shell_wording(std::move(seen.output));
  for (auto& [name, entry] : seen.tree) entry.content = without_shell_wording(std::move(entry.content));
  return seen;
}

Judgement judge(const Case& test, Runs& control, Runs& candidate) {
  return Trial(test, control, candidate).judge();
}

}  // namespace simi::difftest
