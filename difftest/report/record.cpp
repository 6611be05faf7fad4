#include "difftest/report/record.h"

#include <fmt/core.h>

#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

std::string indented(std::string_view diff) {
  std::string text;
  for (const std::string_view line : split_lines(diff)) text += fmt::format("  {}\n", line);
  return text;
}

// What stands between the candidate's name and the number of cases.
std::string_view fault_in(const Cell& cell) {
  if (cell.is_stale()) return "is listed as failing, and passes, on";
  switch (cell.is_known() ? Verdict::kInconclusive : cell.verdict) {
    case Verdict::kDiverge:
      return "diverges on";
    case Verdict::kUnexpected:
      return "misses the expectation of";
    case Verdict::kUnstable:
      return "differs from itself on";
    case Verdict::kSplit:
      return "is in no majority on";
    case Verdict::kTimeout:
      return "or the control runs out of time on";
    case Verdict::kCrash:
      return "or the control crashes on";
    case Verdict::kOverflow:
      return "or the control passes a limit on";
    case Verdict::kError:
      return "could not be run on";
    default:
      return "has no conclusive result, which --strict asks for, on";
  }
}

}  // namespace

bool Cell::is_stale() const {
  return !known_reason.empty() && (verdict == Verdict::kPass || verdict == Verdict::kControlDefect);
}

bool Cell::is_conclusive() const {
  return inconclusive.empty() &&
         (can_be_listed() || verdict == Verdict::kPass || verdict == Verdict::kControlDefect);
}

bool Cell::fails_run() const {
  return (can_be_listed() && !is_known()) || is_stale() || verdict == Verdict::kError ||
         (must_be_conclusive && !is_conclusive());
}

std::string Cell::label() const {
  if (is_stale()) return "STALE";
  // Only a stored report of an earlier release has such a pass.
  if (verdict == Verdict::kPass && !inconclusive.empty()) return "PASS (inconclusive)";
  return std::string(name_of(verdict)) + (is_known() ? " (known)" : is_new() ? " (new)" : "");
}

std::string Cell::columns() const {
  std::string list;
  for (const Difference& difference : differences)
    list.append(list.empty() ? "" : ", ").append(difference.column);
  return list;
}

std::string explain(const Cell& cell, const std::string& control, const std::string& candidate,
                    bool with_stderr, Extent extent) {
  const auto chosen = [&](const std::string& diff, const std::string& whole) {
    return indented(extent == Extent::kWhole && !whole.empty() ? whole : diff);
  };
  std::string text = cell.detail.empty() ? "" : cell.detail + '\n';
  if (!cell.inconclusive.empty()) text += cell.inconclusive + '\n';
  if (cell.is_known()) text += "known: " + cell.known_reason + '\n';
  if (cell.is_stale())
    text += "it no longer fails; take it off the known failures: " + cell.known_reason + '\n';
  const bool with_itself = cell.verdict == Verdict::kNondeterministic || cell.verdict == Verdict::kUnstable;
  for (const auto& [column, diff, whole] : cell.differences) {
    const std::string sides = with_itself ? "-first run +later run"
                                          : fmt::format("-{} +{}",
                                                        column == "expectation"           ? "expected"
                                                        : cell.verdict == Verdict::kSplit ? "other"
                                                                                          : control,
                                                        candidate);
    text += fmt::format("{} ({}):\n{}", column, sides, chosen(diff, whole));
  }
  if (with_stderr && !cell.stderr_notice.empty()) {
    text += fmt::format("notice, stderr (-{} +{}):\n{}", control, candidate,
                        chosen(cell.stderr_notice, cell.whole_stderr_notice));
  }
  if (!cell.reproduce.empty()) text += "reproduce: " + cell.reproduce + '\n';
  return text;
}

std::vector<std::pair<std::string_view, std::size_t>> Tally::named_counts(const RunInfo& run) const {
  constexpr auto kInconclusive = static_cast<std::size_t>(Verdict::kInconclusive);
  std::vector<std::pair<std::string_view, std::size_t>> counts;
  counts.reserve(verdicts.size());
  for (std::size_t verdict = 0; verdict < kInconclusive; ++verdict)
    counts.emplace_back(kVerdictNames[verdict], verdicts[verdict]);
  counts.insert(counts.end(), {{"new", fresh}, {"known", known}, {"stale", stale}, {"notices", notices}});
  counts.emplace_back(kVerdictNames[kInconclusive], verdicts[kInconclusive]);
  if (constexpr auto kSkipped = static_cast<std::size_t>(Verdict::kSkipped); verdicts[kSkipped] > 0)
    counts.emplace_back(kVerdictNames[kSkipped], verdicts[kSkipped]);
  if (run.votes)
    counts.emplace_back(name_of(Verdict::kSplit), verdicts[static_cast<std::size_t>(Verdict::kSplit)]);
  return counts;
}

std::vector<std::array<std::string, 4>> table_of(const std::array<BootMeasures, 2>& measures) {
  std::vector<std::array<std::string, 4>> rows{{"", "OLD", "NEW", "NEW/OLD"}};
  const auto add = [&](const char* name, int decimals, std::optional<double> old_one,
                       std::optional<double> new_one) {
    const auto shown = [](std::optional<double> value, int digits) {
      return value ? fmt::format("{:.{}f}", *value, digits) : "-";
    };
    const bool has_share = old_one > 0.0 && new_one;
    rows.push_back({name, shown(old_one, decimals), shown(new_one, decimals),
                    shown(has_share ? std::optional(*new_one / *old_one) : std::nullopt, 3)});
  };
  const auto& [before, after] = measures;
  add("raw bytes", 0, before.raw_bytes, after.raw_bytes);
  add("packed bytes", 0, before.packed_bytes, after.packed_bytes);
  add("processes started", 0, before.processes, after.processes);
  add("seconds from /init", 3, before.seconds, after.seconds);
  return rows;
}

std::string overview(const RunInfo& run, const Summary& summary) {
  std::string text = counted(summary.cases, "case");
  if (run.shards > 1) text += fmt::format(" in shard {}/{}", run.shard, run.shards);
  text += fmt::format(" against {} ({})", run.control.name, run.control.command);
  if (summary.executed() > 0) {
    text +=
        fmt::format("; {} executed, {} of them ending nonzero under it", summary.executed(), summary.nonzero);
  }
  if (summary.parse_only > 0)
    text += fmt::format("; {} parse-only, {} of them rejected by it", summary.parse_only, summary.rejected);
  if (summary.skipped > 0) text += fmt::format("; {} skipped", summary.skipped);
  return text;
}

std::vector<std::string> reasons_for_failure(const RunInfo& run, const Summary& summary) {
  std::vector<std::string> reasons;
  for (std::size_t candidate = 0; candidate < run.candidates.size(); ++candidate) {
    for (const auto& [fault, count] : summary.tallies[candidate].faults)
      reasons.push_back(
          fmt::format("{} {} {}", run.candidates[candidate].name, fault, counted(count, "case")));
  }
  reasons.insert(reasons.end(), summary.shortfalls.begin(), summary.shortfalls.end());
  return reasons;
}

std::string grounds_for_passing(const RunInfo& run, const Summary& summary) {
  std::size_t fewest = summary.cases;
  std::size_t known = 0;
  for (const Tally& tally : summary.tallies) {
    fewest = std::min(fewest, tally.conclusive_runs + tally.conclusive_parses);
    known += tally.known;
  }
  return fmt::format("{} of {} conclusive{}{}", fewest, counted(summary.cases, "case"),
                     known > 0 ? ", with " + counted(known, "known failure") : "",
                     run.shards > 1 ? ", in this shard alone" : "");
}

bool Summary::is_conclusive(std::size_t candidate) const {
  const Tally& tally = tallies.at(candidate);
  return (executed() > 0 ? tally.conclusive_runs : tally.conclusive_parses) > 0;
}

void Summary::add(const CaseRecord& record) {
  ++cases;
  skipped += record.is_skipped();
  parse_only += record.parse_only && !record.is_skipped();
  (record.parse_only ? rejected : nonzero) += record.control_status != 0;
  for (std::size_t candidate = 0; candidate < tallies.size(); ++candidate) {
    const Cell& cell = record.cells.at(candidate);
    Tally& tally = tallies[candidate];
    ++tally.verdicts.at(static_cast<std::size_t>(cell.verdict));
    tally.fresh += cell.is_new();
    tally.known += cell.is_known();
    tally.stale += cell.is_stale();
    tally.notices += !cell.stderr_notice.empty();
    tally.inconclusive += !cell.inconclusive.empty();
    (record.parse_only ? tally.conclusive_parses : tally.conclusive_runs) += cell.is_conclusive();
    if (cell.fails_run()) ++tally.faults[fault_in(cell)];
    failed |= cell.fails_run();
  }
}

}  // namespace simi::difftest
