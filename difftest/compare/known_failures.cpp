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

}  // namespace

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
    if (test.known_failure.empty()) continue;
    by_title_[file.filename().string() + '/' + test.name.substr(title_start)] = test.known_failure;
    if (const std::string script = essence(test.script); !script.empty())
      by_script_[script] = test.known_failure;
  }
}

void KnownFailures::expect(const std::string& name) {
  if (std::string whole = without_leading_dots(name); by_name_.contains(whole))
    whole_names_.insert(std::move(whole));
}

std::optional<std::string> KnownFailures::entry_for(const std::string& name) const {
  const std::string whole = without_leading_dots(name);
  for (std::string_view end = whole;; end.remove_prefix(end.find('/') + 1)) {
    if (by_name_.contains(end) && (end == whole || !whole_names_.contains(end))) return std::string(end);
    if (end.find('/') == std::string_view::npos) return std::nullopt;
  }
}

std::optional<std::string> KnownFailures::find(const Case& test) {
  // Names do not tell apart the tests of two suites with one file name, nor two tests with one title.
  const bool has_own_mark =
      test.via == Via::kArguments && suites_.contains(fs::weakly_canonical(test.origin));
  if (has_own_mark && !test.known_failure.empty()) return test.known_failure;
  if (const std::optional<std::string> entry = entry_for(test.name)) {
    unmet_.erase(*entry);
    return by_name_.at(*entry);
  }
  for (std::string_view name = test.name;; name.remove_prefix(name.find('/') + 1)) {
    if (const auto found = by_title_.find(name); found != by_title_.end() && !has_own_mark)
      return found->second;
    if (name.find('/') == std::string_view::npos) break;
  }
  // A suite's own test carries its own mark: another with the same script may have other arguments.
  if (by_script_.empty() || test.via == Via::kArguments) return std::nullopt;
  const auto found = by_script_.find(essence(test.script));
  return found == by_script_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace simi::difftest
