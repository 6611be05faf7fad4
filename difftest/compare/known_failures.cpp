#include "difftest/compare/known_failures.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "difftest/cases/brush.h"
#include "difftest/cases/line_ends.h"
#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kVersionLine = "#: simi-known-failures";

// A script without what changes when it moves between YAML and a file: #!, comments, blank lines,
// indentation.
std::string essence(std::string_view script) {
  std::string kept;
  for (std::string_view line : split_lines(script)) {
    line = trim(line);
    if (!line.empty() && !line.starts_with('#')) kept.append(line).push_back('\n');
  }
  return kept;
}

std::string without_leading_dots(std::string name) {
  while (name.starts_with("./")) name.erase(0, 2);
  return name;
}

// The whole name, and then ever fewer of its last components.
std::vector<std::string_view> endings_of(std::string_view name) {
  std::vector<std::string_view> endings{name};
  for (std::size_t slash = 0; (slash = name.find('/', slash)) != std::string_view::npos;)
    endings.push_back(name.substr(++slash));
  return endings;
}

}  // namespace

bool excuses(std::string_view reason, Verdict verdict) {
  return verdict_named(reason.substr(0, reason.find_first_of(": \t"))).value_or(verdict) == verdict;
}

std::string take_listed_name(std::string_view& line) {
  std::string name = take_word(line);
  if (name.ends_with(':')) name.pop_back();
  return without_leading_dots(std::move(name));
}

void KnownFailures::load(const fs::path& path) {
  if (!fs::is_directory(path)) return is_brush_suite(path) ? load_brush_suite(path) : load_list(path);
  for (const fs::path& file : find_brush_suites(path).suites) load_brush_suite(file);
}

void KnownFailures::load_list(const fs::path& file) {
  const std::string text = read_text(file);
  std::size_t number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line);
    try {
      if (line.find('\0') != std::string_view::npos)
        throw std::runtime_error("a NUL byte; save the file as UTF-8");
      if (line.starts_with(kVersionLine))
        check_version("known-failures", trim(line.substr(kVersionLine.size())));
      if (line.empty() || line.starts_with('#')) continue;
      const std::string name = take_listed_name(line);
      if (trim(line).empty()) throw std::runtime_error("a reason must follow the name of the case");
      by_name_[name] = trim(line);
      unmet_.insert(name);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}: line {}: {}", file.string(), number, error.what()));
    }
  }
}

void KnownFailures::load_brush_suite(const fs::path& file) {
  const std::size_t title_start = file.native().size() + 1;
  suites_.insert(fs::weakly_canonical(file));
  for (const Case& test : read_brush_suite(file).cases) {
    if (test.policy.known_failure.empty()) continue;
    by_title_[file.filename().string() + '/' + test.name.substr(title_start)] = test.policy.known_failure;
    if (const std::string script = essence(test.script.text); !script.empty())
      by_script_[script] = test.policy.known_failure;
  }
}

void KnownFailures::expect(const std::string& name) {
  const std::string whole = without_leading_dots(name);
  for (const std::string_view end : endings_of(whole)) {
    if (!by_name_.contains(end)) continue;
    fitting_[std::string(end)].insert(whole);
    unmet_.erase(std::string(end));
  }
}

std::optional<std::string> KnownFailures::entry_for(const std::string& name) const {
  const std::string whole = without_leading_dots(name);
  for (const std::string_view end : endings_of(whole)) {
    const auto cases = fitting_.find(end);
    if (cases != fitting_.end() && (end == whole || cases->second.size() == 1)) return cases->first;
  }
  return std::nullopt;
}

std::vector<std::string> KnownFailures::ambiguous() const {
  std::vector<std::string> entries;
  for (const auto& [entry, cases] : fitting_) {
    if (cases.size() > 1 && !cases.contains(entry))
      entries.push_back(fmt::format("{} fits both {} and {}", entry, *cases.begin(), *cases.rbegin()));
  }
  return entries;
}

std::string KnownFailures::contents() const {
  std::string text;
  for (const auto* entries : {&by_name_, &by_title_}) {
    for (const auto& [name, reason] : *entries) text += quote_words({name, reason}) + '\n';
  }
  return text;
}

std::optional<std::string> KnownFailures::find(const Case& test) const {
  // Names do not tell apart the tests of two suites with one file name, nor two tests with one title.
  const bool has_own_mark =
      test.via() == Via::kArguments && suites_.contains(fs::weakly_canonical(test.script.origin));
  if (has_own_mark && !test.policy.known_failure.empty()) return test.policy.known_failure;
  if (const std::optional<std::string> entry = entry_for(test.name)) return by_name_.at(*entry);
  for (const std::string_view end : endings_of(test.name)) {
    if (const auto found = by_title_.find(end); found != by_title_.end() && !has_own_mark)
      return found->second;
  }
  // A suite's own test carries its own mark: another with the same script may have other arguments.
  if (by_script_.empty() || test.via() == Via::kArguments) return std::nullopt;
  const auto found = by_script_.find(essence(test.script.text));
  return found == by_script_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace simi::difftest
