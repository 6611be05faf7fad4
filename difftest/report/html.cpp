// The HTML report: the verdict, what was tested, the cases with the failures first, and the lines that never
// ran.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "difftest/cases/text.h"
#include "difftest/report/html_style.h"
#include "difftest/report/output.h"
#include "difftest/report/reports.h"

namespace simi::difftest {
namespace {

constexpr std::size_t kFew = 50;  // A longer list starts folded.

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

std::string source_view(const std::string& path, const Coverage::Script& script) {
  const Share share = script.share();
  std::string html = fmt::format(
      "<details><summary><meter value={} max={}></meter><code>{}</code>: {}</summary><pre class=source>",
      share.run, share.executable, escape_markup(path), share.describe());
  const std::map<std::uint32_t, std::uint64_t> counts(script.counts.begin(), script.counts.end());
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
    html += fmt::format("<h3>{}</h3>{}<table class=facts>", escape_markup(group.title()),
                        script_view(group.script));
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
  return html;
}

std::string counts_view(const Tally& tally, const RunInfo& run) {
  std::string html;
  for (const auto& [name, count] : tally.named_counts(run)) {
    if (count == 0 || name == "new" || name == "notices") continue;
    const std::optional<Verdict> verdict = verdict_named(name);
    const bool is_bad = verdict ? Cell{{*verdict}}.fails_run() : name == "stale";
    html += fmt::format("<span class=\"count {}\">{} {}</span> ",
                        name == "PASS" ? "pass"
                        : is_bad       ? "fail"
                                       : "other",
                        count, name);
  }
  return html;
}

std::string shell_row(const ShellLabel& shell, const std::string& results) {
  // Only a majority has neither.
  const bool is_unknown = shell.version.empty() && !shell.sha256.empty();
  return fmt::format(
      "<tr><th scope=row>{}<td>{}<br><small><code>{}</code></small><td><code>{}</code><td>{}\n",
      escape_markup(shell.name), is_unknown ? "It does not tell its version" : escape_markup(shell.version),
      escape_markup(shell.command), escape_markup(shell.sha256), results);
}

std::string measures_view(const std::array<BootMeasures, 2>& measures) {
  std::string html = "<h2>Size and time</h2>\n<table class=measures>";
  for (const auto& row : table_of(measures))
    html += fmt::format("<tr><th scope=row>{}<td>{}<td>{}<td>{}\n", row[0], row[1], row[2], row[3]);
  return html + "</table>\n";
}

// In a frame it keeps its own style. The base makes its links lead to its own lines.
std::string timeline_view(std::string page) {
  page.insert(page.find("<style>"), "<base href=about:srcdoc>");
  return "<h2>Timeline of NEW</h2>\n<iframe title=Timeline srcdoc=\"" + escape_markup(page) +
         "\"></iframe>\n";
}

class HtmlReport : public Report {
 public:
  HtmlReport(RunInfo run, const std::string& path) : run_(std::move(run)), destination_(path) {}

  void add(const CaseRecord& record) override {
    const bool fails = std::ranges::any_of(record.cells, &Cell::fails_run);
    Group& group = groups_.at(fails ? 0 : std::ranges::all_of(record.cells, &Cell::is_clean) ? 2 : 1);
    group.rows.write(row_of(record));
    ++group.cases;
    if (run_.measured.empty() && (record.parse_only || record.is_skipped()))
      not_executed_.push_back(record.name);
  }

  void finish(const Summary& summary) override {
    Spool body;
    body.write(verdict_view(summary) + subject_view(summary));
    write_scripts_that_never_ran(summary, body);
    if (summary.findings) body.write(findings_view(*summary.findings));
    for (const Group& group : groups_) write_cases(group, body);
    if (run_.measures) body.write(measures_view(*run_.measures));
    if (!run_.timeline.empty()) body.write(timeline_view(run_.timeline));
    if (!run_.measured.empty()) {
      body.write(
          fmt::format("<h2>Coverage</h2>\n<p>{} ran {}. In each script, those that never ran are marked.\n",
                      escape_markup(run_.measured), summary.coverage.total().describe()));
      for (const auto& [name, script] : summary.coverage.scripts()) {
        if (!script.lines.empty()) body.write(source_view(name.path, script));
      }
    }
    destination_.publish(kPageHead, body, "</html>\n");
  }

 private:
  struct Group {
    const char* title;
    Spool rows;
    std::size_t cases = 0;
  };

  [[nodiscard]] std::string row_of(const CaseRecord& record) const {
    std::string cells;
    std::string explanations;
    for (std::size_t candidate = 0; candidate < record.cells.size(); ++candidate) {
      const Cell& cell = record.cells[candidate];
      const std::string& name = run_.candidates[candidate].name;
      cells += fmt::format("<td class={}>{} <small>{}</small>", style_of(cell), cell.label(),
                           escape_markup(cell.columns()));
      if (const std::string text = explain(cell, run_.control.name, name, true, Extent::kWhole);
          !text.empty())
        explanations += fmt::format("<pre><strong>{}: {}</strong>\n{}</pre>", escape_markup(name),
                                    cell.label(), coloured(text));
    }
    std::string title =
        escape_markup(record.name) + (record.parse_only ? " <small class=tag>parse-only</small>" : "");
    const auto doubted =
        std::ranges::find_if(record.cells, [](const Cell& cell) { return !cell.inconclusive.empty(); });
    if (doubted != record.cells.end())
      title += "<small class=why>" + escape_markup(doubted->inconclusive) + "</small>";
    if (!explanations.empty())
      title = fmt::format("<details><summary>{}</summary>{}</details>", title, explanations);
    return fmt::format("<tr{}><th scope=row>{}{}\n", record.parse_only ? " class=parsed" : "", title, cells);
  }

  [[nodiscard]] std::string verdict_view(const Summary& summary) const {
    if (!summary.failed)
      return fmt::format("<header class=pass><h1>Passed</h1><p>{}.</header>\n",
                         grounds_for_passing(run_, summary));
    std::string html = "<header class=fail><h1>Failed</h1><ul>";
    for (const std::string& reason : reasons_for_failure(run_, summary))
      html += "<li>" + escape_markup(reason);
    return html + "</ul></header>\n";
  }

  [[nodiscard]] std::string subject_view(const Summary& summary) const {
    std::string html = "<h2>What was tested</h2>\n<table class=facts>";
    const auto fact = [&](const char* name, const std::string& text) {
      if (!text.empty()) html += fmt::format("<tr><th scope=row>{}<td>{}\n", name, escape_markup(text));
    };
    fact("Scripts", run_.subject);
    fact("Date", run_.date.empty() ? "" : run_.date + " (UTC)");
    fact("Cases", overview(run_, summary));
    if (!run_.measured.empty()) fact("Coverage", summary.coverage.total().describe());
    for (const std::string& note : run_.notes) fact("Note", note);
    html += "</table>\n<table class=shells><tr><th>Shell<th>Version and command<th>SHA-256<th>Results\n";
    html += shell_row(run_.control, "The control");
    for (std::size_t candidate = 0; candidate < run_.candidates.size(); ++candidate)
      html += shell_row(run_.candidates[candidate], counts_view(summary.tallies[candidate], run_));
    return html + "</table>\n";
  }

  void write_scripts_that_never_ran(const Summary& summary, Spool& body) const {
    constexpr std::size_t kFewNames = 12;
    std::vector<std::string_view> names(not_executed_.begin(), not_executed_.end());
    if (run_.measured.empty()) names.insert(names.end(), run_.left_out.begin(), run_.left_out.end());
    for (const auto& [name, script] : summary.coverage.scripts()) {
      if (script.share().run == 0) names.push_back(name.path);
    }
    if (run_.measures && run_.measured.empty()) return;
    if (names.empty()) return body.write("<p>Every script that was found was started.\n");
    body.write(fmt::format(
        "<details{}><summary><strong>{} never ran</strong>{}</summary><ul class=names>",
        names.size() <= kFewNames ? " open" : "", counted(names.size(), "script"),
        run_.measured.empty() ? " as a case; only simi can tell whether another script ran them" : ""));
    for (const std::string_view name : names) body.write("<li><code>" + escape_markup(name) + "</code>\n");
    body.write("</ul></details>\n");
  }

  void write_cases(const Group& group, Spool& body) const {
    if (group.cases == 0) return;
    const bool is_folded = group.cases > kFew && &group != groups_.data();
    body.write(fmt::format("<h2>{}: {}</h2>\n{}", group.title, counted(group.cases, "case"),
                           is_folded ? "<details><summary>Show them</summary>" : ""));
    body.write(fmt::format("<table class=cases style=\"--column: {}%\"><thead><tr><th>Case",
                           std::min<std::size_t>(18, 54 / run_.candidates.size())));
    for (const ShellLabel& shell : run_.candidates) body.write("<th>" + escape_markup(shell.name));
    body.write("<tbody>\n");
    group.rows.for_each_block([&](std::string_view block) { body.write(block); });
    body.write(is_folded ? "</table></details>\n" : "</table>\n");
  }

  RunInfo run_;
  Destination destination_;
  std::array<Group, 3> groups_{{{"Failures"}, {"Neither a failure nor a pass"}, {"Passes"}}};
  std::vector<std::string> not_executed_;
};

}  // namespace

std::unique_ptr<Report> html_report(const RunInfo& run, const std::string& path) {
  return std::make_unique<HtmlReport>(run, path);
}

}  // namespace simi::difftest
