#include "difftest/report/evidence.h"

#include <fmt/core.h>

#include <algorithm>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/compare/diff.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

// The tree is listed, not made again: its links and modes are the script's and would be live here.
void write_run(const fs::path& folder, const Observation& seen) {
  fs::create_directories(folder);
  write_file(folder / "status",
             (seen.ending == Ending::kFinished ? std::to_string(seen.status) : seen.detail) + '\n');
  write_file(folder / "stdout", seen.output);
  write_file(folder / "stderr", seen.errors);
  std::string listing;
  for (const auto& [name, entry] : seen.tree) {
    listing += fmt::format("{}: {}\n", printable(name), describe(entry));
    if (entry.type != FileType::kRegular || entry.is_digest) continue;
    for (std::string_view rest = entry.content; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      listing += fmt::format("  | {}\n", printable(line));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
  }
  write_file(folder / "tree", listing);
}

}  // namespace

void start_evidence(const fs::path& folder) {
  fs::create_directories(folder);
  if (!fs::is_empty(folder))
    throw std::runtime_error("the evidence folder " + folder.string() + " is not empty");
  write_file(folder / "FORMAT", "simi-difftest-evidence 1\n");
}

void write_evidence(const fs::path& folder, const RunInfo& run, const Case& test,
                    const Comparison& comparison, const CaseRecord& record) {
  if (record.is_skipped() || std::ranges::all_of(record.cells, &Cell::is_clean)) return;
  std::string short_name = fs::path(test.name).filename().string().substr(0, 100);
  Pattern(R"([^\w.-]+)", "_").replace_in(short_name);
  const fs::path own = folder / fmt::format("{}-{}", record.index, short_name);
  write_run(own / "control", comparison.observations[0]);
  write_file(own / "script", test.script.text);
  for (std::size_t candidate = 0; candidate < record.cells.size(); ++candidate) {
    const Cell& cell = record.cells[candidate];
    const std::string& name = run.candidates[candidate].name;
    if (cell.is_clean()) continue;
    write_run(own / "candidates" / name, comparison.observations[candidate + 1]);
    write_file(
        own / "candidates" / name / "verdict",
        fmt::format("{} {}\n{}", cell.label(), record.name, explain(cell, run.control.name, name, true)));
  }
}

}  // namespace simi::difftest
