#include "recorder/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <tuple>

#include "recorder/exports.h"
#include "script_reader/printable.h"

namespace simi::recorder {
namespace {

constexpr std::size_t kMostSpans = 200;

constexpr std::string_view kStyle = R"(<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>simi-trace</title>
<style>
body { font: 14px/1.45 system-ui, sans-serif; margin: 1.5em 2em; color: #1c2128; background: #fff }
h1 { font-size: 1.4em } h2 { font-size: 1.15em; margin-top: 1.6em }
pre, .source { font: 12px/1.45 ui-monospace, monospace } pre { overflow-x: auto }
table { border-collapse: collapse } td, th { padding: 0 .6em; text-align: right; white-space: nowrap }
tr:hover { background: #eef1f5 } tr:target { outline: 2px solid #2f6fb5 }
a { color: #2f6fb5; text-decoration: none } summary { cursor: pointer }
.timeline { width: 100%; table-layout: fixed; font-size: 13px }
.timeline td, .timeline th { overflow: hidden; text-overflow: ellipsis }
.timeline .text, .source td:last-child { text-align: left } .source td:last-child { white-space: pre }
.timeline .track { position: relative; padding: 0; border-left: 1px solid #c8ced6 }
.track i { position: absolute; top: 20%; height: 60%; min-width: 2px; box-sizing: border-box }
.track b { position: absolute; top: 0; padding-left: 3px; font-weight: 400; border-left: 1px solid #c8ced6 }
.key { display: inline-block; width: 1.6em; height: .8em; margin: 0 .3em 0 1em; box-sizing: border-box }
.shell { background: #9db8d6 } .program { background: #2b8a6e } .wait { background: #e39b21 }
.open { border-right: 5px solid #c62f2f } .hot { background: #fde8c4 } .idle { color: #6b7480 }
</style>
<h1>Where the time went</h1>
)";

// For printable text, in an element or a quoted attribute.
std::string escaped(std::string_view text) {
  std::string markup;
  for (const char byte : text) {
    if (std::string_view("&<>\"").find(byte) == std::string_view::npos) {
      markup += byte;
    } else {
      markup += fmt::format("&#{};", static_cast<int>(byte));
    }
  }
  return markup;
}

// What never ended is what the reader looks for, however short.
bool is_longer(const Span& a, const Span& b) {
  return std::pair(a.is_unfinished, a.end - a.begin) > std::pair(b.is_unfinished, b.end - b.begin);
}

struct ScriptCosts {
  std::size_t number = 0;  // For links.
  std::uint64_t time = 0;
  std::map<std::uint32_t, const Row*> lines;
};

using Scripts = std::map<Name, ScriptCosts>;

std::string axis(double length) {
  const double power = std::pow(10, std::floor(std::log10(length)));
  const double step = power * (length / power < 2 ? 0.2 : length / power < 5 ? 0.5 : 1);
  std::string marks;
  for (int mark = 0; mark * step < length * 0.94; ++mark)
    marks +=
        fmt::format(R"(<b style="left:{:.2f}%">{:g} s</b>)", 100 * mark * step / length, mark * step / 1e9);
  return marks;
}

std::string link_to(Place place, const Scripts& scripts) {
  if (place.call == nullptr) return "";
  std::string text = escaped(place_text(place));
  const auto script = scripts.find(place.call->file);
  if (script == scripts.end()) return text;
  return fmt::format(R"(<a href="#s{}-{}" title="{}">{}</a>)", script->second.number, place.line, text,
                     text.substr(text.rfind('/') + 1));
}

void write_timeline(std::vector<Span> spans, const Profile& profile, const Scripts& scripts,
                    std::ostream& out) {
  std::ranges::sort(spans, {}, [](const Span& span) { return std::tuple(span.begin, ~span.end, span.pid); });
  const auto length =
      static_cast<double>(std::max<std::uint64_t>(profile.last_time - profile.first_time, 1000));
  out << R"(<table class="timeline"><col style="width:4.5em"><col style="width:13em"><col style="width:13em">)"
         R"(<col style="width:6em"><col><tr><th>PID<th class="text">what<th class="text">started at<th>time)"
         R"(<th class="track">)"
      << axis(length) << '\n';
  for (const Span& span : spans) {
    const char* const use = span.use == Use::kShell ? "shell" : span.use == Use::kWait ? "wait" : "program";
    const std::uint64_t offset = span.begin - std::min(span.begin, profile.first_time);
    out << fmt::format(
               R"(<tr><td>{}<td class="text" title="{}">{}<td class="text">{}<td>{}<td class="track">)"
               R"(<i class="{}{}" style="left:{:.3f}%;width:{:.3f}%"></i>)",
               span.pid, escaped(reader::printable(*span.name)), escaped(span_text(span)),
               link_to(span.place, scripts), duration_text(span.end - span.begin), use,
               span.is_unfinished ? " open" : "", 100 * static_cast<double>(offset) / length,
               100 * static_cast<double>(span.end - span.begin) / length)
        << '\n';
  }
  out << "</table>\n";
}

void write_line(const ScriptCosts& script, std::uint32_t number, std::string_view text, std::ostream& out) {
  std::string shown;
  for (const char byte : text) shown += byte == '\t' ? "    " : std::string(1, byte);
  shown = escaped(reader::printable(shown));
  const auto found = script.lines.find(number);
  if (found == script.lines.end()) {
    out << fmt::format("<tr class=\"idle\"><td colspan=\"5\">{}<td>{}\n", number, shown);
    return;
  }
  const Row& row = *found->second;
  out << fmt::format("<tr id=\"s{}-{}\"{}><td>{}<td>{}<td>{}<td>{}<td>{}<td>{}\n", script.number, number,
                     row.own + row.waiting > script.time / 20 ? " class=\"hot\"" : "", duration_text(row.own),
                     duration_text(row.waiting), duration_text(row.total), row.count, number, shown);
}

void write_script(Name file, const ScriptCosts& script, const reader::RootFolder& root, std::ostream& out) {
  const std::string text = source_of(*file, root);
  out << fmt::format("<details{}><summary>{}: {}</summary>\n", script.number == 0 ? " open" : "",
                     escaped(file_text(file)), duration_text(script.time));
  if (text.empty() && !file->empty())
    out << "<p>Its text cannot be read; --root says where the scripts are.\n";
  out << "<table class=\"source\"><tr><th>own<th>waiting<th>total<th>starts<th>line<th>\n";
  if (script.lines.contains(0)) write_line(script, 0, "(no line)", out);
  std::istringstream lines(text);
  std::uint32_t number = 0;
  for (std::string line; std::getline(lines, line);) write_line(script, ++number, line, out);
  for (auto rest = script.lines.upper_bound(number); rest != script.lines.end(); ++rest)
    write_line(script, rest->first, "", out);
  out << "</table></details>\n";
}

}  // namespace

void Page::add(const Span& span) {
  ++span_count_;
  longest_.push_back(span);
  std::ranges::push_heap(longest_, is_longer);
  if (longest_.size() <= kMostSpans) return;
  std::ranges::pop_heap(longest_, is_longer);
  longest_.pop_back();
}

void Page::write(const Profile& profile, const Summary& summary, std::string_view report,
                 const reader::RootFolder& root, std::ostream& out) const {
  Scripts scripts;
  std::vector<Name> files;
  for (const Row& row : summary.lines) {
    if (!scripts.contains(row.file)) files.push_back(row.file);
    scripts[row.file].time += row.own + row.waiting;
    scripts[row.file].lines[row.line] = &row;
  }
  std::ranges::stable_sort(files, std::greater(), [&](Name file) { return scripts[file].time; });
  for (std::size_t number = 0; number < files.size(); ++number) scripts[files[number]].number = number;

  out << kHead << kStyle << "<h2>Timeline</h2>\n<p>";
  if (span_count_ > longest_.size())
    out << fmt::format("The longest {} of {} bars; --perfetto writes them all.", longest_.size(),
                       span_count_);
  out << R"(<i class="key shell"></i>shell <i class="key program"></i>program <i class="key wait"></i>wait )"
         R"(<i class="key shell open"></i>its end is not in the record</p>)";
  if (!longest_.empty()) write_timeline(longest_, profile, scripts, out);
  out << "<h2>Report</h2>\n<pre>" << escaped(report) << "</pre>\n<h2>Scripts</h2>\n";
  for (const Name file : files) write_script(file, scripts[file], root, out);
  out << "</html>\n";
}

}  // namespace simi::recorder
