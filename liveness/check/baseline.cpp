#include "liveness/check/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

namespace simi::liveness {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeading = "# liveness-check baseline, version ";
constexpr std::string_view kVersion = "1";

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

std::string line_for(const std::string& path, std::string_view kind) {
  const std::string shown = printable(fs::path(path).lexically_normal().string());
  const bool would_be_misread = shown.starts_with('#') || shown.starts_with(' ');
  return fmt::format("{}{}:{}\n", would_be_misread ? "./" : "", shown, kind);
}

}  // namespace

void Baseline::read() {
  std::istringstream text;
  try {
    text.str(read_text(file_));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot read the baseline {}: {}", name_, error.what()));
  }
  lines_.clear();
  comments_.clear();
  std::size_t number = 0;
  for (std::string line; std::getline(text, line);) read_line(++number, trimmed(line));
}

void Baseline::read_line(std::size_t number, const std::string& text) {
  if (text.starts_with(kHeading) && text.substr(kHeading.size()) != kVersion) {
    throw std::runtime_error(fmt::format("{} is a baseline of version {}; this program reads version {}",
                                         name_, text.substr(kHeading.size()), kVersion));
  }
  if (text.starts_with('#') && !text.starts_with(kHeading)) comments_ += text + '\n';
  if (text.empty() || text.starts_with('#')) return;
  const std::size_t colon = text.rfind(':');
  const std::string kind = colon == std::string::npos || colon == 0 ? "" : trimmed(text.substr(colon + 1));
  if (std::ranges::count(kRules, kind) == 0) {
    throw std::runtime_error(fmt::format("{}:{}: a baseline's line is PATH:CLASS, and the classes are {}",
                                         name_, number, rule_names()));
  }
  lines_.push_back({number, text.substr(0, colon), kind});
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
  std::set<std::string> listed;
  for (const Line& line : lines_) listed.insert(identity(line.path, line.kind));
  std::set<std::string> matched;
  const std::size_t known = std::erase_if(survey.findings, [&](const Finding& finding) {
    const std::string key = identity(finding.path, finding.kind);
    matched.insert(key);
    return listed.contains(key);
  });
  for (const Line& line : lines_where_judged(survey, true)) {
    if (matched.contains(identity(line.path, line.kind))) continue;
    survey.findings.push_back({name_, line.number, 1, kStaleBaseline,
                               fmt::format("{}:{} matches nothing; remove this line", line.path, line.kind)});
  }
  return known;
}

void Baseline::write(const Survey& survey) {
  std::set<std::string> entries;
  for (const Line& line : lines_where_judged(survey, false)) entries.insert(line_for(line.path, line.kind));
  for (const Finding& finding : survey.findings) {
    if (finding.kind != kUnchecked) entries.insert(line_for(finding.path, finding.kind));
  }
  const fs::path draft = file_.string() + ".part";
  std::ofstream stream(draft);
  stream << kHeading << kVersion << '\n' << comments_;
  for (const std::string& entry : entries) stream << entry;
  stream.close();
  if (!stream) throw std::runtime_error(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
  fs::rename(draft, file_);
  read();
}

}  // namespace simi::liveness
