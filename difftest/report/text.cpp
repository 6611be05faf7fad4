// The report on standard output, and the progress bar on a terminal.
#include "difftest/cases/text.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

#include "difftest/report/reports.h"
#include "observer/fd.h"

namespace simi::difftest {
namespace {

constexpr std::size_t kNoticesNamed = 10;
constexpr std::size_t kScriptsNamed = 20;

class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total) : total_(total) { show(0); }
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(std::size_t done) {
    constexpr std::size_t kWidth = 30;
    constexpr std::chrono::milliseconds kInterval{100};
    const auto now = std::chrono::steady_clock::now();
    if (!on_terminal_ || total_ == 0 || (visible_ && now - drawn_ < kInterval)) return;
    fmt::print(stderr, "\r[{:<{}}] {}/{}", std::string(kWidth * done / total_, '#'), kWidth, done, total_);
    visible_ = true;
    drawn_ = now;
  }

  void clear() {
    if (std::exchange(visible_, false)) std::fputs("\r\033[K", stderr);
  }

 private:
  std::size_t total_;
  bool on_terminal_ = isatty(STDERR_FILENO) == 1;
  bool visible_ = false;
  std::chrono::steady_clock::time_point drawn_;
};

class TextReport : public Report {
 public:
  TextReport(const RunInfo& run, bool verbose)
      : run_(run), verbose_(verbose), progress_((run.total + run.shards - run.shard) / run.shards) {}

  void add(const CaseRecord& record) override {
    std::string text;
    if (record.is_skipped()) text = fmt::format("SKIPPED {}: {}\n", record.name, record.cells[0].detail);
    for (std::size_t candidate = 0; candidate < record.cells.size() && !record.is_skipped(); ++candidate) {
      text += describe(record, record.cells[candidate], run_.candidates[candidate].name);
    }
    if (!text.empty()) print(text);
    progress_.show(++done_);
  }

  void finish(const Summary& summary) override {
    std::string text = notices_ > kNoticesNamed
                           ? fmt::format("notice: stderr differs {} more times; --verbose shows how\n",
                                         notices_ - kNoticesNamed)
                           : "";
    if (doubts_ > kNoticesNamed)
      text += fmt::format("inconclusive: {} more; --verbose names them\n", doubts_ - kNoticesNamed);
    text += describe(summary.coverage);
    for (const std::string& line : caveats(run_, summary)) text += line + '\n';
    for (const std::string& line : summary.shortfalls) text += "FAILED: " + line + '\n';
    text += overview(run_, summary) + '\n';
    for (std::size_t candidate = 0; candidate < run_.candidates.size(); ++candidate) {
      text += run_.candidates[candidate].name;
      for (const auto& [name, count] : summary.tallies[candidate].named_counts(run_.strict))
        text += fmt::format(" {}={}", name, count);
      text += '\n';
    }
    print(text);
  }

 private:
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
  ProgressBar progress_;
  std::size_t done_ = 0;
  std::size_t notices_ = 0;
  std::size_t doubts_ = 0;
};

}  // namespace

std::unique_ptr<Report> text_report(const RunInfo& run, bool verbose) {
  return std::make_unique<TextReport>(run, verbose);
}

}  // namespace simi::difftest
