#include "difftest/cli/neighbours.h"

#include <algorithm>

#include "command_line/command_line.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

// The way from a folder down to a path, whose last component may be a link that leads anywhere.
std::optional<fs::path> way_down(const fs::path& folder, const fs::path& path) {
  const fs::path whole = fs::absolute(path);
  const fs::path place = fs::is_directory(whole)
                             ? fs::canonical(whole)
                             : fs::weakly_canonical(whole.parent_path()) / whole.filename();
  fs::path way = place.lexically_relative(fs::canonical(folder));
  if (*way.begin() == "..") return std::nullopt;
  return way;
}

// A link that is absolute, or leads out of the folder, would lead nowhere in the view.
bool is_whole_in(const fs::path& folder, const fs::path& file) {
  if (!fs::is_symlink(file)) return true;
  const fs::path target = fs::read_symlink(file);
  const fs::path next = file.parent_path() / target;
  return target.is_relative() && way_down(folder, next) && is_whole_in(folder, next);
}

// Directives that speak of /script/NAME count on the script being there itself.
bool names_script_folder(const Directives& directives) {
  const auto names_it = [](const std::string& text) { return text.find("/script/") != std::string::npos; };
  return std::ranges::any_of(directives.files, names_it, &SuppliedFile::path) ||
         std::ranges::any_of(directives.expectations, names_it, &Expectation::path) ||
         std::ranges::any_of(directives.expectations, names_it, &Expectation::text);
}

}  // namespace

Neighbours::Neighbours(const std::vector<fs::path>& paths, const std::optional<std::string>& tree, Site site)
    : site_(site) {
  if (site.image() != nullptr) return;
  if (tree && !fs::is_directory(*tree))
    throw command_line::UsageError("--tree: " + *tree + " is not a folder");
  if (tree) folders_.emplace_back(*tree);
  for (const fs::path& path : paths) {
    if (tree && fs::exists(path) && !way_down(*tree, path))
      throw command_line::UsageError("--tree: " + path.string() + " is not inside " + *tree);
    if (!tree && fs::is_directory(path) && std::ranges::count(folders_, path) == 0) folders_.push_back(path);
  }
  std::ranges::stable_sort(folders_, {}, [](const fs::path& folder) { return fs::canonical(folder); });
}

void Neighbours::settle(Case& test) {
  if (!test.is_executed() || test.via() == Via::kArguments || !test.error.empty()) return;
  for (const fs::path& folder : folders_) {
    std::optional<fs::path> way = way_down(folder, test.script.origin);
    if (!way) continue;
    // Without a sandbox there is no overlay, and each run copies the folder itself.
    const fs::path view =
        site_.is_confined() ? views_.try_emplace(folder, folder).first->second.path() : fs::canonical(folder);
    test.script.neighbours = {folder, view};
    if (way->has_parent_path() && names_script_folder(test.directives)) {
      test.script.neighbours = {folder / way->parent_path(), view / way->parent_path()};
      way = way->filename();
    }
    test.script.path = kScriptFolder / *way;
    test.script.is_in_place = is_whole_in(test.script.neighbours->folder, test.script.origin);
    return;
  }
}

}  // namespace simi::difftest
