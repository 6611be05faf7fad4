#include "difftest/report/coverage.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "difftest/cases/brush.h"
#include "difftest/cases/text.h"
#include "difftest/sandbox/image.h"
#include "recorder/coverage.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

bool has_text(const fs::path& file, const std::string& text) {
  std::error_code error;
  return fs::is_regular_file(file, error) && access(file.c_str(), R_OK) == 0 &&
         read_head(file, text.size() + 1) == text;
}

// The same name for every way to a file, and on every machine that has it below the working directory.
std::string usual_name(const fs::path& file) {
  static const fs::path kHere = fs::current_path() / "";
  const std::string real = fs::canonical(file);
  return real.starts_with(kHere.native()) ? real.substr(kHere.native().size()) : real;
}

// The user's file that a run has at this path, if it has this text.
std::optional<std::string> users_file(const Case& test, const std::string& path, const std::string& text,
                                      Site site) {
  if (const Image* image = site.image()) {
    if (!has_text(image->root().on_machine(path), text)) return std::nullopt;
    return image->root().resolve(path);
  }
  if (path == test.path() && !test.script.origin.empty()) return usual_name(test.script.origin);
  std::vector<fs::path> sources;
  for (const SuppliedFile& file : test.directives.files) {
    if (file.path == path) sources.emplace_back(file.source);
  }
  if (test.script.neighbours)
    sources.push_back(test.script.neighbours->folder / fs::path(path).lexically_relative(kScriptFolder));
  sources.emplace_back(path);
  for (const fs::path& source : sources) {
    if (has_text(source, text)) return usual_name(source);
  }
  return std::nullopt;
}

// Tabs stay, since they are a script's indentation.
std::string printable_line(std::string_view line) {
  std::string shown;
  for (std::size_t tab = 0; (tab = line.find('\t')) != std::string_view::npos; line.remove_prefix(tab + 1))
    shown += printable(line.substr(0, tab)) + '\t';
  return shown + printable(line);
}

}  // namespace

double Share::percent() const { return executable == 0 ? 0 : 100.0 * run / executable; }

std::string Share::describe() const {
  return fmt::format("{} of {} executable lines ({:.1f}%)", run, executable,
                     std::floor(percent() * 10 + 1e-9) / 10);
}

Share Coverage::Script::share() const {
  const auto ran = std::ranges::count_if(counts, [](const auto& line) { return line.second > 0; });
  return {static_cast<std::size_t>(ran), counts.size()};
}

Coverage::Script* Coverage::script_at(const Case& test, const std::string& path, const std::string& text) {
  const std::optional<std::string> file = users_file(test, path, text, site_);
  Name name{printable(file.value_or(path == test.path() ? test.name : path)), checksum_of(text)};
  if (const auto known = scripts_.find(name); known != scripts_.end()) return &known->second;
  const std::vector<std::uint32_t> numbers = recorder::executable_lines(text);
  if (numbers.empty()) return nullptr;
  Script script{file.has_value()};
  script.counts.reserve(numbers.size());
  for (const std::uint32_t line : numbers) script.counts.emplace_back(line, 0);
  return &scripts_.emplace(std::move(name), std::move(script)).first->second;
}

void Coverage::add_found(const Case& test) {
  // simi counts lines only in files.
  const bool is_file = test.via() == Via::kFile || test.via() == Via::kParser;
  if (is_file && !test.script.text.empty() && !is_brush_suite(test.script.origin))
    script_at(test, test.path(), test.script.text);
}

void Coverage::add_run(const Case& test, const std::vector<LinesRun>& files) {
  for (const LinesRun& file : files) {
    const auto supplied = std::ranges::find(test.directives.files, file.path, &SuppliedFile::path);
    const bool was_removed = file.text.empty() && supplied != test.directives.files.end();
    const std::string& text = file.path == test.path() ? test.script.text
                              : was_removed            ? supplied->content
                                                       : file.text;
    Script* script = script_at(test, file.path, text);
    if (script == nullptr) continue;
    for (auto& [line, count] : script->counts) {
      if (const auto run = file.counts.find(line); run != file.counts.end()) count += run->second;
    }
    if (!script->lines.empty()) continue;
    for (const std::string_view line : split_lines(text)) script->lines.push_back(printable_line(line));
  }
}

void Coverage::add(const Name& name, Script script) {
  Script& sum = scripts_[name];
  std::map<std::uint32_t, std::uint64_t> counts(sum.counts.begin(), sum.counts.end());
  for (const auto& [line, count] : script.counts) counts[line] += count;
  sum.is_file = script.is_file;
  sum.counts.assign(counts.begin(), counts.end());
  if (sum.lines.empty()) sum.lines = std::move(script.lines);
}

Share Coverage::total() const {
  Share total;
  for (const auto& [name, script] : scripts_) {
    total.run += script.share().run;
    total.executable += script.counts.size();
  }
  return total;
}

}  // namespace simi::difftest
