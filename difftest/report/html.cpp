// The HTML report: one page without scripts or outside resources, with the matrix of cases by shells, the
// diffs, and the scripts with the lines that never ran.
#include <fmt/core.h>

#include "difftest/cases/text.h"
#include "difftest/report/output.h"
#include "difftest/report/reports.h"

namespace simi::difftest {
namespace {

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
.script { padding: .5rem .8rem; border-left: 3px solid var(--line) }
del, ins { display: block; text-decoration: none } del { background: var(--red) } ins { background: var(--green) }
.source { tab-size: 4; counter-reset: line; overflow-wrap: anywhere }
.source > * { display: block; padding-left: 4em; min-height: 1.45em; color: inherit }
.source > ::before { counter-increment: line; content: counter(line); display: inline-block; width: 3em;
  margin: 0 1em 0 -4em; text-align: right; opacity: .5 }
.source mark { background: var(--red) } .source mark::before { content: "\2717  " counter(line); opacity: 1 }
.source .ran { background: var(--green) }
meter { width: 6rem; margin-right: .5rem }
#all:not(:checked) ~ .matrix .clean { display: none }
</style>
<h1>simi-difftest report</h1>
)";

bool is_plain_pass(const Cell& cell) { return cell.is_clean() && cell.inconclusive.empty(); }

std::string_view style_of(const Cell& cell) {
  return cell.fails_run() ? "fail" : is_plain_pass(cell) ? "pass" : "other";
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

std::string source_view(const Coverage::Script& script, const Coverage::Counts& counts) {
  const Share share = share_of(counts);
  std::string html = fmt::format(
      "<details><summary><meter value={} max={}></meter><code>{}</code>: {}</summary><pre class=source>",
      share.run, share.executable, escape_markup(script.path), share.describe());
  for (std::uint32_t line = 1; line <= script.lines.size(); ++line) {
    const auto found = counts.find(line);
    const std::string text = escape_markup(script.lines[line - 1]);
    html += found == counts.end() ? fmt::format("<span>{}\n</span>", text)
            : found->second == 0  ? fmt::format("<mark title=\"never ran\">{}\n</mark>", text)
                                  : fmt::format("<span class=ran>{}\n</span>", text);
  }
  return html + "</pre></details>\n";
}

std::string script_view(const std::vector<std::string>& lines) {
  std::string html = "<pre class=script>";
  for (const std::string& line : lines) html += escape_markup(line) + '\n';
  return html + "</pre>";
}

std::string findings_view(const Findings& findings) {
  std::string html = "<h2>Findings</h2>\n<p>" + escape_markup(findings.overview()) + ".\n";
  for (const FindingGroup& group : findings.groups) {
    html += fmt::format("<h3>{}</h3>{}<table>", escape_markup(group.title()), script_view(group.script));
    for (const ShellResult& result : group.results) {
      html += fmt::format("<tr{}><th scope=row>{}<td><code>{}</code>", result.is_suspect ? " class=fail" : "",
                          escape_markup(result.shell), escape_markup(result.result));
    }
    html += fmt::format(
        "</table><details><summary>Written to <code>{}</code>; its cases and other scripts</summary><p>",
        escape_markup(group.file));
    for (const std::string& name : group.cases) html += "<code>" + escape_markup(name) + "</code> ";
    for (const std::string& name : group.presumed_cases)
      html += "<code>" + escape_markup(name) + "</code> (presumed) ";
    for (const std::vector<std::string>& script : group.other_scripts) html += script_view(script);
    html += "</details>\n";
  }
  return html + "<h2>Cases</h2>\n";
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
      clean &= is_plain_pass(cell);
      cells += fmt::format("<td class={}>{} <small>{}</small>", style_of(cell), cell.label(),
                           escape_markup(cell.columns()));
      const std::string explanation = explain(cell, run_.control.name, name, true, Extent::kWhole);
      if (explanation.empty()) continue;
      diffs += fmt::format("<details><summary>{}: {}</summary><pre>{}</pre></details>", escape_markup(name),
                           is_plain_pass(cell) ? "stderr differs" : cell.label(), coloured(explanation));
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
    for (const std::string& line : summary.shortfalls) head += "<p class=fail>" + escape_markup(line) + '\n';
    for (const std::string& line : caveats(run_, summary)) head += "<p>" + escape_markup(line) + '\n';
    if (summary.findings) head += findings_view(*summary.findings);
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
    body_.write("</table>\n");
    if (!run_.measured.empty()) {
      body_.write(fmt::format("<h2>Coverage</h2>\n<p>{} ran {}. Those that never ran are marked.\n",
                              escape_markup(run_.measured), summary.coverage.total().describe()));
      for (const auto& [script, counts] : summary.coverage.scripts())
        body_.write(source_view(script, counts));
    }
    destination_.publish(head + "</thead>\n", body_, "</html>\n");
  }

 private:
  [[nodiscard]] std::string totals(const Summary& summary) const {
    std::string html = "<div class=totals><table><tr><td>";
    for (const auto& [name, count] : summary.tallies.at(0).named_counts(run_))
      html += fmt::format("<th>{}", name);
    for (std::size_t candidate = 0; candidate < run_.candidates.size(); ++candidate) {
      html += "\n<tr><th scope=row>" + escape_markup(run_.candidates[candidate].name);
      for (const auto& [name, count] : summary.tallies[candidate].named_counts(run_)) {
        html += fmt::format("<td{}>{}", count == 0 ? " class=zero" : "", count);
      }
    }
    return html + "</table></div>\n";
  }

  RunInfo run_;
  Destination destination_;
  Spool body_;
  std::size_t clean_cases_ = 0;
};

}  // namespace

std::unique_ptr<Report> html_report(const RunInfo& run, const std::string& path) {
  return std::make_unique<HtmlReport>(run, path);
}

}  // namespace simi::difftest
