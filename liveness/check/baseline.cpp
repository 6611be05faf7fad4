#include "liveness/check/baseline.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "script_reader/search.h"
#include "script_reader/text.h"
#include "shell/syntax/source.h"

namespace simi::liveness {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeading = "# liveness-check baseline, version ";
constexpr std::string_view kVersion = "2";
constexpr std::size_t kAll = 1'000'000'000;  // The count of a line that has none.

// The same for `a.sh`, `./a.sh` and its absolute path.
std::string identity(const std::string& path) {
  return printable(fs::absolute(path).lexically_normal().string());
}

std::string identity(const std::string& path, std::string_view kind) {
  return fmt::format("{}:{}", identity(path), kind);
}

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

std::string entry_for(const std::string& path, std::string_view kind) {
  const std::string shown = printable(fs::path(path).lexically_normal().string());
  const bool would_be_misread = shown.starts_with('#') || shown.starts_with(' ');
  return fmt::format("{}{}:{}", would_be_misread ? "./" : "", shown, kind);
}

}  // namespace

void Baseline::read() {
  const reader::FoundScript file = reader::read_script(file_);
  if (!file.error.empty())
    throw std::runtime_error(fmt::format("cannot read the baseline {}: {}", name_, file.error));
  std::istringstream text(reader::with_plain_line_ends(file.text).substr(
      file.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  lines_.clear();
  comments_.clear();
  std::size_t number = 0;
  for (std::string line; std::getline(text, line);) read_line(++number, trimmed(line));
}

void Baseline::read_line(std::size_t number, const std::string& text) {
  if (text.starts_with(kHeading) && text.substr(kHeading.size()) != kVersion &&
      text.substr(kHeading.size()) != "1") {
    throw std::runtime_error(
        fmt::format("{} is a baseline of version {}; this program reads versions 1 and {}", name_,
                    text.substr(kHeading.size()), kVersion));
  }
  if (text.starts_with('#') && !text.starts_with(kHeading)) comments_ += text + '\n';
  if (text.empty() || text.starts_with('#')) return;
  static const RE2 form(R"((.+):\s*([a-z-]+)\s*(?::\s*([1-9]\d{0,8}))?)", RE2::Latin1);
  std::string path;
  std::string kind;
  std::string count;
  if (!RE2::FullMatch(text, form, &path, &kind, &count) || std::ranges::count(kRules, kind) == 0) {
    throw std::runtime_error(
        fmt::format("{}:{}: a baseline's line is PATH:CLASS:COUNT or PATH:CLASS, and the classes are {}",
                    name_, number, rule_names()));
  }
  lines_.push_back({number, path, kind, count.empty() ? kAll : std::stoul(count)});
}

std::vector<Baseline::Line> Baseline::lines_where_judged(const Survey& survey, bool judged) const {
  std::set<std::string> checked;
  for (const std::string& path : survey.checked) checked.insert(identity(path));
  std::set<std::string> unchecked;
  for (const std::string& path : survey.excluded) unchecked.insert(identity(path));
  for (const Finding& finding : survey.findings) {
    if (finding.kind == kUnchecked) unchecked.insert(identity(finding.path));
  }
  std::vector<Line> lines;
  for (const Line& line : lines_) {
    const std::string file = identity(line.path);
    const bool covered = survey.is_whole || checked.contains(file) || !fs::exists(line.path);
    if ((covered && !unchecked.contains(file) && survey.rules.applies(line.kind)) == judged)
      lines.push_back(line);
  }
  return lines;
}

std::size_t Baseline::apply(Survey& survey) const {
  std::map<std::string, std::size_t> accepted;
  for (const Line& line : lines_) {
    std::size_t& count = accepted[identity(line.path, line.kind)];
    count = std::min(count + line.count, kAll);
  }
  std::map<std::string, std::size_t> found;
  std::vector<Finding> left;
  for (Finding& finding : survey.findings) {
    const std::string key = identity(finding.path, finding.kind);
    if (++found[key] <= accepted[key]) continue;
    if (accepted[key] > 0)
      finding.message += fmt::format(
          " (the baseline accepts {} in this file; an earlier one may be the new one)", accepted[key]);
    left.push_back(std::move(finding));
  }
  const std::size_t known = survey.findings.size() - left.size();
  survey.findings = std::move(left);
  for (const Line& line : lines_where_judged(survey, true)) {
    const std::string key = identity(line.path, line.kind);
    if (found[key] > 0 && (found[key] >= accepted[key] || accepted[key] == kAll)) continue;
    const std::string advice = found[key] == 0 ? "matches nothing; remove this line"
                                               : fmt::format("matches only {}; lower its count", found[key]);
    survey.findings.push_back(
        {name_, line.number, 1, kStaleBaseline, fmt::format("{}:{} {}", line.path, line.kind, advice)});
  }
  return known;
}

void Baseline::write(const Survey& survey) {
  std::map<std::string, std::size_t> entries;
  for (const Line& line : lines_where_judged(survey, false))
    entries[entry_for(line.path, line.kind)] += line.count;
  for (const Finding& finding : survey.findings) {
    if (finding.kind != kUnchecked) ++entries[entry_for(finding.path, finding.kind)];
  }
  const fs::path draft = file_.string() + ".part";
  std::ofstream stream(draft);
  stream << kHeading << kVersion << '\n' << comments_;
  for (const auto& [entry, count] : entries)
    stream << entry << (count < kAll ? fmt::format(":{}\n", count) : "\n");
  stream.close();
  if (!stream) throw std::runtime_error(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
  fs::rename(draft, file_);
  read();
}

}  // namespace simi::liveness
