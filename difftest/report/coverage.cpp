#include "difftest/report/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "difftest/cases/text.h"
#include "shell/syntax/script.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

struct ExecutableLines final : Visitor {
  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kSimple || command.kind == CommandKind::kFor ||
        command.kind == CommandKind::kCase)
      counts[command.line] = 0;
    return true;
  }

  Coverage::Counts counts;
};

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

void Coverage::add(const Case& test, const std::vector<LinesRun>& files) {
  if (test.parse_only || !test.error.empty()) return;
  const bool is_file = test.via == Via::kFile;
  if (is_file) add(test.script_path, test.script, {});
  for (const LinesRun& file : files) {
    const auto supplied = std::ranges::find(test.files, file.path, &SuppliedFile::path);
    if (is_file && file.path == test.script_path) {
      add(file.path, test.script, file.counts);
    } else {
      add(file.path, file.text.empty() && supplied != test.files.end() ? supplied->content : file.text,
          file.counts);
    }
  }
}

void Coverage::add(const std::string& path, const std::string& text, const Counts& run) {
  ExecutableLines executable;
  const simi::Script parsed(text);
  for (const Command* command : parsed.commands()) walk(*command, executable);
  for (const auto& [line, count] : run) {
    if (executable.counts.contains(line)) executable.counts[line] = count;
  }
  Script script{printable(path)};
  for (const std::string_view line : split_lines(text)) script.lines.push_back(printable_line(line));
  add(script, executable.counts);
}

void Coverage::add(const Script& script, const Counts& counts) {
  if (counts.empty()) return;
  Counts& sums = scripts_[script];
  for (const auto& [line, count] : counts) sums[line] += count;
}

Share Coverage::total() const {
  Share total;
  for (const auto& [script, counts] : scripts_) {
    total.run += share_of(counts).run;
    total.executable += counts.size();
  }
  return total;
}

Share share_of(const Coverage::Counts& counts) {
  const auto ran = std::ranges::count_if(counts, [](const auto& line) { return line.second > 0; });
  return {static_cast<std::size_t>(ran), counts.size()};
}

}  // namespace simi::difftest
