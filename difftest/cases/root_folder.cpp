#include "difftest/cases/root_folder.h"

#include <deque>

namespace simi::difftest {

namespace fs = std::filesystem;

std::string RootFolder::resolve(const std::string& path) const {
  constexpr int kMostLinks = 40;  // As in the kernel.
  const fs::path whole = path;
  std::deque<fs::path> pending(whole.begin(), whole.end());
  fs::path done = "/";
  for (int links = 0; !pending.empty();) {
    const fs::path name = std::move(pending.front());
    pending.pop_front();
    if (name.empty() || name == ".") continue;
    const fs::path here = name == ".." ? done.parent_path() : done / name;
    std::error_code is_no_link;
    const fs::path target = here == "/" ? "" : fs::read_symlink(top_ / here.relative_path(), is_no_link);
    if (target.empty()) {
      done = here;
    } else if (++links > kMostLinks) {
      return "/";
    } else {
      pending.insert(pending.begin(), target.begin(), target.end());
    }
  }
  return done;
}

std::string RootFolder::locate(const std::string& path) const {
  return resolve(fs::path(path).parent_path()) / fs::path(path).filename();
}

fs::path RootFolder::on_machine(const std::string& path) const { return top_.string() + resolve(path); }

}  // namespace simi::difftest
