// The HTML report: one page without scripts or outside resources, with the matrix of cases by shells and the
// diffs.
#include <fmt/core.h>

#include "difftest/cases/text.h"
#include "difftest/report/output.h"
#include "difftest/report/reports.h"

namespace simi::difftest {
namespace {

constexpr std::size_t kDiffsOpened = 5;  // More would bury the matrix.

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>simi-difftest report</title>
<style>
:root { color-scheme: light dark; --red: #e5484d38; --green: #30a46c30; --amber: #ffb22440; --line: #8885 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1rem 0 }
th, td { padding: .25rem .6rem; border-bottom: 1px solid var(--line); text-align: left }
.totals { overflow-x: auto }
.totals th { font-size: .7rem; padding: .25rem .35rem }
.totals td { text-align: right }
.zero { opacity: .4 }
.matrix { width: 100%; table-layout: fixed }
.matrix thead th { position: sticky; top: 0; background: Canvas }
.matrix thead th:first-child { width: 45% }
.matrix th, .matrix td { overflow-wrap: anywhere }
.matrix tbody th { font: 13px ui-monospace, monospace }
.matrix small { opacity: .7 }
.pass { background: var(--green) } .fail { background: var(--red) } .other { background: var(--amber) }
summary { cursor: pointer }
pre { font-size: 13px; white-space: pre-wrap; margin: .4rem 0 }
del, ins { display: block; text-decoration: none } del { background: var(--red) } ins { background: var(--green) }
#all:not(:checked) ~ .matrix .clean { display: none }
</style>
<h1>simi-difftest report</h1>
)";

std::string_view style_of(const Cell& cell) {
  return cell.fails_run() ? "fail" : cell.is_clean() ? "pass" : "other";
}

std::string coloured(std::string_view explanation) {
  std::string html;
  for (const std::string_view line : split_lines(explanation)) {
    const std::string_view tag = line.starts_with("  -") ? "del" : line.starts_with("  +") ? "ins" : "";
    html +=
        tag.empty() ? escape_markup(line) + '\n' : fmt::format("<{0}>{1}\n</{0}>", tag, escape_markup(line));
  }
  return html;
}

class HtmlReport : public Report {
 public:
  HtmlReport(RunInfo run, const std::string& path) : run_(std::move(run)), destination_(path) {}

  void add(const CaseRecord& record) override {
    std::string cells;
    std::string diffs;
    bool clean = true;
    for (std::size_t candidate = 0; candidate < record.cells.size(); ++candidate) {
      const Cell& cell = record.cells[candidate];
      const std::string& name = run_.candidates[candidate].name;
      clean &= cell.is_clean();
      cells += fmt::format("<td class={}>{} <small>{}</small>", style_of(cell), cell.label(),
                           escape_markup(cell.columns()));
      const std::string explanation = explain(cell, run_.control.name, name, true);
      if (explanation.empty()) continue;
      diffs += fmt::format("<details{}><summary>{}: {}</summary><pre>{}</pre></details>",
                           cell.fails_run() && opened_++ < kDiffsOpened ? " open" : "", escape_markup(name),
                           cell.is_clean() ? "stderr differs" : cell.label(), coloured(explanation));
    }
    clean_cases_ += clean;
    if (!diffs.empty()) diffs = fmt::format("<tr><td colspan={}>{}", record.cells.size() + 1, diffs);
    body_.write(fmt::format("<tbody{}><tr><th scope=row>{}{}{}{}</tbody>\n", clean ? " class=clean" : "",
                            escape_markup(record.name), record.parse_only ? " <small>parse-only</small>" : "",
                            cells, diffs));
  }

  void finish(const Summary& summary) override {
    constexpr std::size_t kFewCases = 50;
    std::string head(kHead);
    head += fmt::format("<p><strong>{}</strong> {}.\n", summary.failed ? "Failed." : "Passed.",
                        escape_markup(overview(run_, summary)));
    head += totals(summary);
    head += fmt::format(
        "<input type=checkbox id=all{}> <label for=all>Show the {} cases that every candidate "
        "passes</label>\n",
        summary.cases <= kFewCases || clean_cases_ == summary.cases ? " checked" : "", clean_cases_);
    head += "<table class=matrix><thead><tr><th>Case";
    for (const ShellLabel& shell : run_.candidates) {
      head += fmt::format("<th>{} <small><code>{}</code></small>", escape_markup(shell.name),
                          escape_markup(shell.command));
    }
    destination_.publish(head + "</thead>\n", body_, "</table>\n</html>\n");
  }

 private:
  [[nodiscard]] std::string totals(const Summary& summary) const {
    std::string html = "<div class=totals><table><tr><td>";
    for (const auto& [name, count] : Tally().named_counts()) html += fmt::format("<th>{}", name);
    for (std::size_t candidate = 0; candidate < run_.candidates.size(); ++candidate) {
      html += "\n<tr><th scope=row>" + escape_markup(run_.candidates[candidate].name);
      for (const auto& [name, count] : summary.tallies[candidate].named_counts()) {
        html += fmt::format("<td{}>{}", count == 0 ? " class=zero" : "", count);
      }
    }
    return html + "</table></div>\n";
  }

  RunInfo run_;
  Destination destination_;
  Spool body_;
  std::size_t clean_cases_ = 0;
  std::size_t opened_ = 0;
};

}  // namespace

std::unique_ptr<Report> html_report(const RunInfo& run, const std::string& path) {
  return std::make_unique<HtmlReport>(run, path);
}

}  // namespace simi::difftest
