#include "difftest/sandbox/notes.h"

#include <cstring>
#include <memory>

#include "difftest/cases/text.h"
#include "difftest/sandbox/mounts.h"
#include "difftest/sandbox/places.h"
#include "difftest/sandbox/world_parts.h"
#include "shell/exec/line_table.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFolder = "/notes";
constexpr std::size_t kLongestText = 16 << 20;

// The run may have put anything under the name.
std::string head_if_regular(const fs::path& file, std::size_t limit) {
  std::error_code error;
  return fs::is_regular_file(file, error) ? read_head(file, limit) : "";
}

std::vector<LinesRun> read_lines(const std::string& bytes) {
  if (bytes.size() != sizeof(LineTable)) return {};
  const auto table = std::make_unique<LineTable>();
  std::memcpy(table.get(), bytes.data(), bytes.size());
  if (table->version != LineTable::kVersion) return {};
  if (table->overflowed != 0) throw std::runtime_error("ran more lines or files than coverage can count");
  const std::string_view names(table->names, sizeof table->names);
  std::map<std::string, LinesRun> files;
  for (const LineTable::Slot& slot : table->slots) {
    const std::size_t name = slot.name;
    if (slot.line == 0 || name >= names.size()) continue;
    const fs::path path = names.substr(name, names.find('\0', name) - name);
    files[path.lexically_normal()].counts[slot.line] += std::uint64_t{slot.count_high} << 32 | slot.count_low;
  }
  std::vector<LinesRun> lines;
  lines.reserve(files.size());
  for (auto& [path, file] : files) lines.push_back({path, "", std::move(file.counts)});
  // What the run has removed from an image, or from around its script, is still in the layers below.
  for (const char* root : {"/root", "/layer", "/image"}) {
    if (!fs::exists(root)) continue;
    with_root(root, [&] {
      for (LinesRun& file : lines) {
        if (file.text.empty()) file.text = head_if_regular(file.path, kLongestText);
      }
    });
  }
  for (LinesRun& file : lines) {
    if (!file.text.empty() || !is_below(file.path, kScriptFolder) || !fs::exists("/neighbours")) continue;
    with_root("/neighbours",
              [&] { file.text = head_if_regular(file.path.substr(kScriptFolder.size()), kLongestText); });
  }
  return lines;
}

}  // namespace

void mount_notes(const std::string& target) {
  fs::create_directory(kFolder);
  for (const std::string_view name : {kStartsNote, kLinesNote}) write_file(fs::path(kFolder) / name, "");
  mount_bind(kFolder, target);
}

void read_notes(Observation& seen) {
  std::string table;
  with_root(kFolder, [&] {
    seen.starts = head_if_regular(kStartsNote, kLongestText);
    table = head_if_regular(kLinesNote, sizeof(LineTable));
  });
  seen.lines = read_lines(table);
}

}  // namespace simi::difftest
