// The report on standard output.
#include "difftest/cases/text.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "difftest/report/output.h"
#include "difftest/report/reports.h"
#include "difftest/report/status_line.h"
#include "observer/fd.h"

namespace simi::difftest {
namespace {

constexpr std::size_t kNoticesNamed = 10;
constexpr std::size_t kScriptsNamed = 20;

constexpr std::string_view kRed = "31";
constexpr std::string_view kGreen = "32";
constexpr std::string_view kYellow = "33";

// As https://no-color.org asks, any value of NO_COLOR but an empty one turns colour off.
bool wants_colour() {
  const auto value_of = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  return isatty(STDOUT_FILENO) == 1 && value_of("NO_COLOR").empty() && value_of("TERM") != "dumb";
}

std::string painted(std::string_view text, std::string_view colour) {
  static const bool kInColour = wants_colour();
  return kInColour ? fmt::format("\033[{}m{}\033[0m", colour, text) : std::string(text);
}

std::string painted_label(const Cell& cell) {
  return painted(cell.label(), cell.fails_run() ? kRed : cell.is_clean() ? kGreen : kYellow);
}

std::string painted_explanation(std::string_view explanation) {
  std::string text;
  for (const std::string_view line : split_lines(explanation)) {
    text += fmt::format("  {}\n", line.starts_with("  -")   ? painted(line, kRed)
                                  : line.starts_with("  +") ? painted(line, kGreen)
                                                            : std::string(line));
  }
  return text;
}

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
  TextReport(const RunInfo& run, bool verbose, StatusLine& status)
      : run_(run), verbose_(verbose), status_(status) {
    if (run.seeks_findings) held_back_.emplace();
  }

  void add(const CaseRecord& record) override {
    std::string text;
    if (record.is_skipped()) text = fmt::format("SKIPPED {}: {}\n", record.name, record.cells[0].detail);
    for (std::size_t candidate = 0; candidate < record.cells.size() && !record.is_skipped(); ++candidate) {
      text += describe(record, record.cells[candidate], run_.candidates[candidate].name);
    }
    if (!text.empty()) held_back_ ? held_back_->write(text) : print(text);
  }

  void finish(const Summary& summary) override {
    if (summary.findings) {
      print(describe_findings(*summary.findings, verbose_));
      held_back_->for_each_block([&](std::string_view block) { print(std::string(block)); });
    }
    std::string text = notices_ > kNoticesNamed
                           ? fmt::format("notice: stderr differs {} more times; --verbose shows how\n",
                                         notices_ - kNoticesNamed)
                           : "";
    if (doubts_ > kNoticesNamed)
      text += fmt::format("INCONCLUSIVE: {} more; --verbose names them\n", doubts_ - kNoticesNamed);
    text += describe(summary.coverage);
    if (run_.measures) {
      for (const auto& row : table_of(*run_.measures))
        text += fmt::format("{:<18} {:>11} {:>11} {:>8}\n", row[0], row[1], row[2], row[3]);
    }
    for (const std::string& line : run_.notes) text += line + '\n';
    if (summary.findings) text += summary.findings->overview() + '\n';
    text += overview(run_, summary) + '\n';
    text += summary.failed
                ? fmt::format("{}, because {}\n", painted("failed", kRed),
                              fmt::join(reasons_for_failure(run_, summary), "; "))
                : fmt::format("{}: {}\n", painted("passed", kGreen), grounds_for_passing(run_, summary));
    for (std::size_t candidate = 0; candidate < run_.candidates.size(); ++candidate) {
      text += run_.candidates[candidate].name;
      for (const auto& [name, count] : summary.tallies[candidate].named_counts(run_))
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
    for (const auto& [name, script] : coverage.scripts())
      text += fmt::format("  {}: {}\n", name.path, script.share().describe());
    return text;
  }

  std::string describe(const CaseRecord& record, const Cell& cell, const std::string& candidate) {
    if (cell.verdict == Verdict::kInconclusive && !verbose_) {
      if (!cell.fails_run() && ++doubts_ > kNoticesNamed) return {};
      return fmt::format("{} {} [{}]: {}\n", painted_label(cell), record.name, candidate, cell.inconclusive);
    }
    if (cell.is_clean() && !verbose_) {
      const bool is_named = !cell.stderr_notice.empty() && ++notices_ <= kNoticesNamed;
      return is_named ? fmt::format("notice {} [{}]: stderr differs\n", record.name, candidate) : "";
    }
    std::string text = fmt::format("{} {} [{}]{}{}\n", painted_label(cell), record.name, candidate,
                                   cell.differences.empty() ? "" : ": ", cell.columns());
    // The findings explain these.
    if (held_back_ && !verbose_ && (cell.verdict == Verdict::kDiverge || cell.verdict == Verdict::kSplit))
      return text;
    // Where the status differs, the message that came with it is usually the explanation.
    const bool with_stderr = verbose_ || (cell.is_new() && cell.columns().starts_with("status"));
    const std::string explanation = explain(cell, run_.control.name, candidate, with_stderr);
    return explanation.empty() ? text : text + painted_explanation(explanation) + '\n';
  }

  void print(const std::string& text) {
    status_.clear();
    std::fputs(text.c_str(), stdout);
    observer::check(std::fflush(stdout) != 0 || std::ferror(stdout) != 0 ? -1 : 0, "cannot write the report");
  }

  RunInfo run_;
  bool verbose_;
  StatusLine& status_;
  std::optional<Spool> held_back_;  // The cases, where the findings are to come first.
  std::size_t notices_ = 0;
  std::size_t doubts_ = 0;
};

}  // namespace

std::unique_ptr<Report> text_report(const RunInfo& run, bool verbose, StatusLine& status) {
  return std::make_unique<TextReport>(run, verbose, status);
}

}  // namespace simi::difftest
