// The report on standard output, and the progress bar on a terminal.
#include "difftest/cases/text.h"

#include <fmt/core.h>

#include "difftest/report/output.h"
#include "difftest/report/reports.h"
#include "difftest/report/status_line.h"
#include "observer/fd.h"

namespace simi::difftest {
namespace {

constexpr std::size_t kNoticesNamed = 10;
constexpr std::size_t kScriptsNamed = 20;

std::string indented_script(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += "  | " + line + '\n';
  return text;
}

std::string describe_findings(const Findings& findings, bool verbose) {
  std::string text = findings.overview() + "\n\n";
  for (const FindingGroup& group : findings.groups) {
    text += fmt::format("FINDING {}\n{}", group.title(), indented_script(group.script));
    for (const ShellResult& result : group.results)
      text += fmt::format("  {} {}: {}\n", result.is_suspect ? '>' : ' ', result.shell, result.result);
    text += fmt::format("  written to {}\n", group.file);
    for (std::size_t other = 0; verbose && other < group.other_scripts.size(); ++other)
      text += "  also:\n" + indented_script(group.other_scripts[other]);
    text += '\n';
  }
  return text;
}

class TextReport : public Report {
 public:
  TextReport(const RunInfo& run, bool verbose)
      : run_(run), verbose_(verbose), total_((run.total + run.shards - run.shard) / run.shards) {
    if (run.seeks_findings) held_back_.emplace();
    show_progress();
  }

  void add(const CaseRecord& record) override {
    std::string text;
    if (record.is_skipped()) text = fmt::format("SKIPPED {}: {}\n", record.name, record.cells[0].detail);
    for (std::size_t candidate = 0; candidate < record.cells.size() && !record.is_skipped(); ++candidate) {
      text += describe(record, record.cells[candidate], run_.candidates[candidate].name);
    }
    if (!text.empty()) held_back_ ? held_back_->write(text) : print(text);
    ++done_;
    show_progress();
  }

  void finish(const Summary& summary) override {
    if (summary.findings) {
      constexpr std::size_t kBlock = 1 << 16;
      print(describe_findings(*summary.findings, verbose_));
      for (std::size_t at = 0; at < held_back_->size(); at += kBlock) print(held_back_->read(at, kBlock));
    }
    std::string text = notices_ > kNoticesNamed
                           ? fmt::format("notice: stderr differs {} more times; --verbose shows how\n",
                                         notices_ - kNoticesNamed)
                           : "";
    if (doubts_ > kNoticesNamed)
      text += fmt::format("inconclusive: {} more; --verbose names them\n", doubts_ - kNoticesNamed);
    text += describe(summary.coverage);
    for (const std::string& line : caveats(run_, summary)) text += line + '\n';
    for (const std::string& line : summary.shortfalls) text += "FAILED: " + line + '\n';
    if (summary.findings) text += summary.findings->overview() + '\n';
    text += overview(run_, summary) + '\n';
    for (std::size_t candidate = 0; candidate < run_.candidates.size(); ++candidate) {
      text += run_.candidates[candidate].name;
      for (const auto& [name, count] : summary.tallies[candidate].named_counts(run_))
        text += fmt::format(" {}={}", name, count);
      text += '\n';
    }
    print(text);
  }

 private:
  void show_progress() {
    constexpr std::size_t kWidth = 30;
    if (total_ == 0 || !progress_.is_due()) return;
    progress_.show(
        fmt::format("[{:<{}}] {}/{}", std::string(kWidth * done_ / total_, '#'), kWidth, done_, total_));
  }

  [[nodiscard]] std::string describe(const Coverage& coverage) const {
    if (run_.measured.empty()) return {};
    std::string text = fmt::format("coverage: {} ran {}\n", run_.measured, coverage.total().describe());
    if (coverage.scripts().size() > kScriptsNamed && !verbose_)
      return text + fmt::format("  in {} scripts; --verbose lists them\n", coverage.scripts().size());
    for (const auto& [script, counts] : coverage.scripts())
      text += fmt::format("  {}: {}\n", script.path, share_of(counts).describe());
    return text;
  }

  std::string describe(const CaseRecord& record, const Cell& cell, const std::string& candidate) {
    if (cell.verdict == Verdict::kInconclusive && !verbose_)
      return fmt::format("{} {} [{}]: {}\n", cell.label(), record.name, candidate, cell.inconclusive);
    if (cell.is_clean() && !verbose_) {
      std::string text;
      if (!cell.inconclusive.empty() && ++doubts_ <= kNoticesNamed)
        text += fmt::format("inconclusive {} [{}]: {}\n", record.name, candidate, cell.inconclusive);
      if (!cell.stderr_notice.empty() && ++notices_ <= kNoticesNamed)
        text += fmt::format("notice {} [{}]: stderr differs\n", record.name, candidate);
      return text;
    }
    std::string text = fmt::format("{} {} [{}]{}{}\n", cell.label(), record.name, candidate,
                                   cell.differences.empty() ? "" : ": ", cell.columns());
    // The findings explain these.
    if (held_back_ && !verbose_ && (cell.verdict == Verdict::kDiverge || cell.verdict == Verdict::kSplit))
      return text;
    // Where the status differs, the message that came with it is usually the explanation.
    const bool with_stderr = verbose_ || (cell.is_new() && cell.columns().starts_with("status"));
    const std::string explanation = explain(cell, run_.control.name, candidate, with_stderr);
    for (const std::string_view line : split_lines(explanation)) text += fmt::format("  {}\n", line);
    return explanation.empty() ? text : text + '\n';
  }

  void print(const std::string& text) {
    progress_.clear();
    std::fputs(text.c_str(), stdout);
    observer::check(std::fflush(stdout) != 0 || std::ferror(stdout) != 0 ? -1 : 0, "cannot write the report");
  }

  RunInfo run_;
  bool verbose_;
  std::size_t total_;
  StatusLine progress_{StatusLine::Elsewhere::kSilent};
  std::optional<Spool> held_back_;  // The cases, where the findings are to come first.
  std::size_t done_ = 0;
  std::size_t notices_ = 0;
  std::size_t doubts_ = 0;
};

}  // namespace

std::unique_ptr<Report> text_report(const RunInfo& run, bool verbose) {
  return std::make_unique<TextReport>(run, verbose);
}

}  // namespace simi::difftest
