#include "difftest/sandbox/notes.h"

#include "difftest/cases/text.h"
#include "difftest/sandbox/mounts.h"
#include "difftest/sandbox/places.h"
#include "difftest/sandbox/world_parts.h"
#include "recorder/coverage.h"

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

std::vector<LinesRun> with_texts(const recorder::LineCounts& counts) {
  std::vector<LinesRun> lines;
  for (const auto& [path, run] : counts.files()) {
    if (!run.empty()) lines.push_back({path, "", run});
  }
  if (lines.empty()) return lines;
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
  recorder::LineCounts counts;
  recorder::RecordReader reader([&](const recorder::Record& record) { counts.add(record); });
  with_root(kFolder, [&] {
    seen.starts = head_if_regular(kStartsNote, kLongestText);
    if (std::error_code error; fs::is_regular_file(kLinesNote, error))
      reader.read_file(std::string(kLinesNote));
  });
  seen.lines = with_texts(counts);
}

}  // namespace simi::difftest
