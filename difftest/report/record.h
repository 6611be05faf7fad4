// What the reports are made from, whether it comes from a run or from the JSON of its shards.
// All text in here is printable.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "difftest/compare/diff.h"
#include "difftest/compare/result.h"
#include "difftest/report/coverage.h"
#include "difftest/report/finding.h"

namespace simi::difftest {

struct ShellLabel {
  std::string name;
  std::string command;
  std::string version;  // Empty if the shell does not tell.
  std::string sha256;   // Of its program.
};

struct BootMeasures {
  std::uint64_t raw_bytes = 0;
  std::uint64_t packed_bytes = 0;
  // From /init to the end, if the boot arrived.
  std::optional<std::uint64_t> processes;
  std::optional<double> seconds;
};

struct RunInfo {
  ShellLabel control;
  std::vector<ShellLabel> candidates;
  std::size_t shard = 1;
  std::size_t shards = 1;
  std::size_t total = 0;  // Of all shards.
  std::string selection;  // A checksum of their names and scripts.
  bool strict = false;
  std::string measured;            // The candidate that counts its lines; empty if none does.
  std::vector<std::string> notes;  // What the run leaves out, a line each.
  bool votes = false;              // The control is then only a name for the majority.
  bool seeks_findings = false;
  std::string subject;  // What was tested, such as "the folder scripts".
  std::string date;
  std::vector<std::string> left_out;  // The scripts that were found, and are no case of the run.
  // All that can change a verdict and is not above, by the option's name. Shards must agree in it.
  std::map<std::string, std::string> options;
  std::optional<std::array<BootMeasures, 2>> measures;  // Of real boots: OLD's and NEW's.
  std::string timeline;                                 // Of NEW's: a page of HTML.
};

// A row for each measure: its name, OLD's, NEW's, and the second as a share of the first.
std::vector<std::array<std::string, 4>> table_of(const std::array<BootMeasures, 2>& measures);

// One case under one candidate.
struct Cell : Judgement {
  std::string known_reason;  // Empty unless it is a known failure.
  std::string reproduce;
  bool must_be_conclusive = false;

  [[nodiscard]] bool is_wrong() const {
    return verdict == Verdict::kDiverge || verdict == Verdict::kUnexpected || verdict == Verdict::kSplit ||
           verdict == Verdict::kUnstable;
  }
  [[nodiscard]] bool is_unfinished() const {
    return verdict == Verdict::kTimeout || verdict == Verdict::kCrash || verdict == Verdict::kOverflow;
  }
  [[nodiscard]] bool can_be_listed() const { return is_wrong() || is_unfinished(); }
  [[nodiscard]] bool is_known() const { return can_be_listed() && !known_reason.empty(); }
  [[nodiscard]] bool is_new() const { return is_wrong() && known_reason.empty(); }
  [[nodiscard]] bool is_stale() const;
  [[nodiscard]] bool is_clean() const { return verdict == Verdict::kPass && !is_stale() && is_conclusive(); }
  // Whether the runs showed anything of the candidate, good or bad.
  [[nodiscard]] bool is_conclusive() const;
  [[nodiscard]] bool fails_run() const;

  // Such as "DIVERGE (new)", "STALE" or "TIMEOUT".
  [[nodiscard]] std::string label() const;
  // Such as "status, tree".
  [[nodiscard]] std::string columns() const;
};

struct CaseRecord {
  std::size_t index = 0;  // Its place among the cases of all shards.
  std::string name;
  bool parse_only = false;
  int control_status = 0;
  std::vector<Cell> cells;

  [[nodiscard]] bool is_skipped() const { return !cells.empty() && cells[0].verdict == Verdict::kSkipped; }
};

// The lines that explain a cell: its detail, its diffs and the command that reproduces it.
std::string explain(const Cell& cell, const std::string& control, const std::string& candidate,
                    bool with_stderr, Extent extent = Extent::kShort);

struct Tally {
  std::array<std::size_t, kVerdictNames.size()> verdicts{};
  std::size_t fresh = 0;
  std::size_t known = 0;
  std::size_t stale = 0;
  std::size_t notices = 0;
  std::size_t inconclusive = 0;  // Whatever their verdict.
  std::size_t conclusive_runs = 0;
  std::size_t conclusive_parses = 0;
  std::map<std::string_view, std::size_t>
      faults;  // The cases that fail the run, by what the candidate does on them.

  // The counts under their names, verdicts first. Last come INCONCLUSIVE,
  // SKIPPED, which is left out if it is 0, and SPLIT, which only a vote has.
  [[nodiscard]] std::vector<std::pair<std::string_view, std::size_t>> named_counts(const RunInfo& run) const;
};

struct Summary {
  std::size_t cases = 0;
  std::size_t parse_only = 0;
  std::size_t skipped = 0;
  // Agreeing to fail proves little, so these are told: the cases whose status is not 0 under the control.
  std::size_t rejected = 0;    // Parse-only.
  std::size_t nonzero = 0;     // Executed.
  std::vector<Tally> tallies;  // One for each candidate.
  Coverage coverage;
  std::optional<Findings> findings;
  std::vector<std::string> shortfalls;  // Why the run as a whole fails, apart from its cases.
  bool failed = false;

  void add(const CaseRecord& record);
  [[nodiscard]] std::size_t executed() const { return cases - parse_only - skipped; }
  // Where cases were executed, libraries that parse do not make up for them.
  [[nodiscard]] bool is_conclusive(std::size_t candidate) const;
};

// One line on what was run.
std::string overview(const RunInfo& run, const Summary& summary);

// Why the run fails, such as "bash diverges on 2 cases"; empty if it passes.
std::vector<std::string> reasons_for_failure(const RunInfo& run, const Summary& summary);

// For a run that passes: what that rests on, such as "3 of 4 cases are conclusive".
std::string grounds_for_passing(const RunInfo& run, const Summary& summary);

// One of the output formats. It keeps no record in memory.
class Report {
 public:
  virtual ~Report() = default;
  virtual void add(const CaseRecord& record) = 0;
  virtual void finish(const Summary& summary) = 0;
};

}  // namespace simi::difftest
