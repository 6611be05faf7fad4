// The verdicts on one case. Text in here is already printable, apart from the case's own.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "difftest/cases/case.h"
#include "difftest/sandbox/observation.h"

namespace simi::difftest {

enum class Verdict : std::uint8_t {
  kDiverge,           // Both shells are steady, and they differ.
  kPass,              // They agree, and meet the expectation if there is one.
  kControlDefect,     // The case says that the control is wrong, and the candidate meets the expectation.
  kUnexpected,        // They agree, but not with the expectation.
  kNondeterministic,  // The control differs from itself, and too little is left to compare.
  kUnstable,          // The candidate differs from itself where the control is steady.
  kTimeout,
  kCrash,
  kOverflow,      // Output passed the cap.
  kError,         // The case could not be run.
  kInconclusive,  // They agree, but that proves nothing.
  kSkipped,       // A test of a suite that was not run; the detail says why.
  kSplit,         // In a vote, no result has a majority.
};

inline constexpr std::array<std::string_view, 13> kVerdictNames = {
    "DIVERGE", "PASS",     "CONTROL_DEFECT", "UNEXPECTED",   "NONDETERMINISTIC", "UNSTABLE", "TIMEOUT",
    "CRASH",   "OVERFLOW", "ERROR",          "INCONCLUSIVE", "SKIPPED",          "SPLIT"};

inline std::string_view name_of(Verdict verdict) {
  return kVerdictNames.at(static_cast<std::size_t>(verdict));
}

inline std::optional<Verdict> verdict_named(std::string_view name) {
  const auto found = std::ranges::find(kVerdictNames, name);
  if (found == kVerdictNames.end()) return std::nullopt;
  return static_cast<Verdict>(found - kVerdictNames.begin());
}

struct Difference {
  std::string column;  // "status", "stdout" or "tree"; "stderr" in a notice; "expectation" for a missed one.
  std::string diff;    // A few lines: `-` is the reference, `+` what was seen instead.
  std::string whole;   // All of it, if `diff` leaves something out.
};

struct Judgement {
  Verdict verdict = Verdict::kError;
  std::string detail;
  std::vector<Difference> differences;
  std::string stderr_notice;        // A diff, if standard error differs.
  std::string whole_stderr_notice;  // All of it, if that leaves something out.
  std::string inconclusive;         // Why the runs prove nothing, if so.
};

struct Comparison {
  std::vector<Judgement> judgements;      // One for each candidate.
  std::vector<Observation> observations;  // The first run of the control, then of each candidate.
  // The shells whose result stands as the control's: 0, or in a vote those of the largest camp, from 1.
  std::vector<std::size_t> references{0};
};

}  // namespace simi::difftest
