#include "difftest/cases/source.h"

#include <algorithm>
#include <stdexcept>

#include "difftest/cases/brush.h"
#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

// A file that cannot be read counts only by its name: an image is full of private files that are not scripts.
bool is_script(const fs::path& file) {
  static const Pattern kShellLine(R"(\A(\xEF\xBB\xBF)?#![^\n]*[/ \t](sh|ash|dash|bash|m?ksh|simi)(\s|\z))");
  if (file.extension() == ".sh") return true;
  try {
    const std::string head = read_head(file, 4096);
    return kShellLine.found_in(head) || has_case_marker(head);
  } catch (const std::system_error&) {
    return false;
  }
}

CaseSource stream_of(std::vector<Case> cases) {
  return [cases = std::move(cases), next = std::size_t{0}]() mutable -> std::optional<Case> {
    if (next == cases.size()) return std::nullopt;
    return std::move(cases[next++]);
  };
}

class FolderWalk {
 public:
  FolderWalk(const fs::path& top, bool parse_only) : parse_only_(parse_only), open_{{{}, {top}}} {}

  std::optional<Case> operator()() {
    while (!open_.empty()) {
      Folder& folder = open_.back();
      if (folder.names.empty()) {
        open_.pop_back();
        continue;
      }
      const fs::path entry = folder.path / folder.names.back();
      folder.names.pop_back();
      std::error_code error;
      if (fs::is_directory(open_.size() == 1 ? fs::status(entry, error) : fs::symlink_status(entry, error))) {
        error = enter(entry);
        if (error)
          return Case{.name = entry, .origin = entry, .error = "cannot list the folder: " + error.message()};
      } else if (!points_into_image(entry) && fs::is_regular_file(entry, error) && is_script(entry)) {
        return load_case(entry.lexically_normal(), parse_only_);
      }
    }
    return std::nullopt;
  }

 private:
  struct Folder {
    fs::path path;
    std::vector<std::string> names;  // Those still to come, the next one last.
  };

  // In an unpacked image, a link to /usr/bin/x means the image's own file, which the walk meets in its place.
  [[nodiscard]] bool points_into_image(const fs::path& entry) const {
    std::error_code error;
    const fs::path target = fs::read_symlink(entry, error);
    if (!target.is_absolute() || !target.has_relative_path()) return false;
    const fs::path top = *target.relative_path().begin();
    return std::any_of(open_.begin() + 1, open_.end(),
                       [&](const Folder& folder) { return fs::is_directory(folder.path / top, error); });
  }

  std::error_code enter(const fs::path& path) {
    std::error_code error;
    std::vector<std::string> names;
    for (const fs::path& entry : fs::directory_iterator(path, error)) names.push_back(entry.filename());
    const bool passed_over = std::ranges::count(names, ".not-cases") > 0 || path.filename() == ".git";
    if (passed_over && open_.size() > 1) return error;
    std::ranges::sort(names, std::greater());
    open_.push_back({path, std::move(names)});
    return error;
  }

  bool parse_only_;
  std::vector<Folder> open_;
};

CaseSource open_path(const fs::path& path, bool parse_only) {
  if (fs::is_directory(path)) return FolderWalk(path, parse_only);
  if (!is_brush_suite(path)) return stream_of({load_case(path.lexically_normal(), parse_only)});
  std::vector<Case> cases;
  for (BrushCase& entry : read_brush_suite(path.lexically_normal())) {
    entry.test.parse_only = parse_only;
    if (!entry.skip) cases.push_back(std::move(entry.test));
  }
  return stream_of(std::move(cases));
}

}  // namespace

CaseSource cases_in(const std::vector<fs::path>& paths, bool parse_only) {
  std::vector<CaseSource> sources;
  for (const fs::path& path : paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw std::runtime_error(path.string() + ": " + error.message());
    if (!fs::is_directory(status) && !fs::is_regular_file(status)) {
      throw std::runtime_error(path.string() + ": neither a regular file nor a folder");
    }
    sources.emplace_back([path, parse_only, opened = CaseSource()]() mutable {
      if (!opened) opened = open_path(path, parse_only);
      return opened();
    });
  }
  return concatenate(std::move(sources));
}

CaseSource concatenate(std::vector<CaseSource> sources) {
  std::ranges::reverse(sources);
  return [sources = std::move(sources)]() mutable -> std::optional<Case> {
    for (; !sources.empty(); sources.pop_back()) {
      if (std::optional<Case> test = sources.back()()) return test;
    }
    return std::nullopt;
  };
}

}  // namespace simi::difftest
