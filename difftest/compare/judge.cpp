#include "difftest/compare/judge.h"

#include <fmt/core.h>

#include <algorithm>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/compare/diff.h"

namespace simi::difftest {
namespace {

using Kind = Expectation::Kind;

std::vector<Difference> differences_between(const Observation& reference, const Observation& seen) {
  std::vector<Difference> found = {{"status", diff_status(reference.status, seen.status)},
                                   {"stdout", diff_text(reference.output, seen.output)},
                                   {"tree", diff_tree(reference.tree, seen.tree)}};
  std::erase_if(found, [](const Difference& difference) { return difference.diff.empty(); });
  return found;
}

bool has_column(const std::vector<Difference>& differences, const std::string& column) {
  return std::ranges::count(differences, column, &Difference::column) > 0;
}

std::string missed_content(const Expectation& expected, std::string_view content) {
  if (expected.kind == Kind::kEquals) return diff_text(expected.text, content);
  if (Pattern(expected.text).found_in(content)) return {};
  return fmt::format("-a match of {}\n{}", printable(expected.text),
                     content.empty() ? "+nothing\n" : diff_text("", content));
}

// A diff, or nothing if the expectation holds.
std::string missed(const Expectation& expected, const Observation& seen) {
  if (expected.kind == Kind::kStatus) return diff_status(std::stoi(expected.text), seen.status);
  if (expected.kind == Kind::kNonzeroStatus) return seen.status != 0 ? "" : "-nonzero\n+0\n";
  if (expected.path.empty()) return missed_content(expected, seen.output);
  const auto found = seen.tree.find(expected.path);
  if (found == seen.tree.end()) {
    // No call, no log.
    if (expected.path == kCallLog && expected.kind == Kind::kEquals) return missed_content(expected, "");
    return expected.kind == Kind::kAbsent ? "" : "-present\n+absent\n";
  }
  const TreeEntry& entry = found->second;
  if (expected.kind == Kind::kExists) return {};
  if (expected.kind == Kind::kAbsent) return "-absent\n+" + describe(entry) + '\n';
  if (entry.type != FileType::kRegular || entry.is_digest)
    return "-a file of at most 1 MiB\n+" + describe(entry) + '\n';
  return missed_content(expected, entry.content);
}

std::string missed_expectations(const Case& test, const Observation& seen) {
  std::string diffs;
  if (test.parse_only) return diffs;
  for (const Expectation& expected : test.expectations) {
    const std::string diff = missed(expected, seen);
    if (diff.empty()) continue;
    const bool of_status = expected.kind == Kind::kStatus || expected.kind == Kind::kNonzeroStatus;
    diffs += fmt::format("@ {}\n{}",
                         of_status               ? "status"
                         : expected.path.empty() ? "stdout"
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
      return unfinished(candidate_.shell() + (seen.ending == reference.ending ? ", like the control," : ""),
                        seen);
    }
    candidate_misses_ = missed_expectations(test_, seen);
    if (reference.ending != Ending::kFinished) return judge_without_control();
    Judgement judgement = judge_finished();
    judgement.stderr_notice = diff_text(reference.errors, seen.errors);
    return judgement;
  }

 private:
  [[nodiscard]] bool excuses_control() const {
    return !test_.control_defect.empty() && !test_.parse_only && candidate_misses_.empty();
  }

  Judgement judge_without_control() {
    Judgement judgement = unfinished("the control", control_.first());
    if (judgement.verdict == Verdict::kError || !excuses_control()) return judgement;
    return {Verdict::kControlDefect, printable(test_.control_defect) + " (" + judgement.detail + ')'};
  }

  Judgement judge_finished() {
    std::vector<Difference> differences = differences_between(control_.first(), candidate_.first());
    if (differences.empty() && candidate_misses_.empty()) return {Verdict::kPass};
    if (std::optional<Judgement> unconfirmed = confirm(differences)) return *std::move(unconfirmed);
    if (differences.empty()) {
      return {Verdict::kUnexpected,
              "it agrees with the control, but both miss the case's expectation",
              {{"expectation", candidate_misses_}}};
    }
    const bool control_misses = !missed_expectations(test_, control_.first()).empty();
    if (control_misses && excuses_control())
      return {Verdict::kControlDefect, printable(test_.control_defect), differences};
    if (!control_misses) return {Verdict::kDiverge, "", differences};
    if (candidate_misses_.empty())
      return {Verdict::kDiverge, "it is the control that misses the case's expectation", differences};
    differences.push_back({"expectation", candidate_misses_});
    return {Verdict::kDiverge, "both miss the case's expectation", differences};
  }

  // Drops the differences in columns that vary from run to run, so that noise in one column neither makes a
  // divergence nor hides one in another. If none is left, gives the verdict that says why.
  std::optional<Judgement> confirm(std::vector<Difference>& differences) {
    const bool differed = !differences.empty();
    for (Runs* runs : {&control_, &candidate_}) {
      const bool is_control = runs == &control_;
      const std::string who = is_control ? "the control" : runs->shell();
      const auto& [varying, failed_repeat] = runs->steadiness();
      if (failed_repeat) return unfinished("run again, " + who, *failed_repeat);
      for (const Difference& noise : varying) {
        std::erase_if(differences,
                      [&](const Difference& difference) { return difference.column == noise.column; });
      }
      // Two shells that missed the expectation alike are not excused by noise in some other place.
      if (differed && differences.empty()) {
        return Judgement{is_control ? Verdict::kNondeterministic : Verdict::kUnstable,
                         who + " differs from itself when run again", varying};
      }
    }
    return std::nullopt;
  }

  const Case& test_;
  Runs& control_;
  Runs& candidate_;
  std::string candidate_misses_;
};

}  // namespace

Runs::Runs(std::string shell, int repeats, std::function<Observation()> observe)
    : shell_(std::move(shell)), repeats_(repeats), observe_(std::move(observe)), first_(observe_()) {}

const Runs::Steadiness& Runs::steadiness() {
  if (steadiness_) return *steadiness_;
  Steadiness& found = steadiness_.emplace();
  for (int repeat = 0; repeat < repeats_; ++repeat) {
    Observation again = observe_();
    if (again.ending != Ending::kFinished) {
      found.failed_repeat = std::move(again);
      break;
    }
    for (Difference& difference : differences_between(first_, again)) {
      if (!has_column(found.varying, difference.column)) found.varying.push_back(std::move(difference));
    }
  }
  return found;
}

Judgement judge(const Case& test, Runs& control, Runs& candidate) {
  return Trial(test, control, candidate).judge();
}

}  // namespace simi::difftest
