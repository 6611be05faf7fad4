#include "difftest/sandbox/overlay.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>

#include "difftest/sandbox/mounts.h"
#include "difftest/sandbox/tree.h"
#include "observer/fd.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

// The places of a folder in the layers that have it, the topmost first. No link is followed on the way there.
using Places = std::vector<std::string>;

bool is_opaque(const std::string& folder) {
  return lgetxattr(folder.c_str(), "user.overlay.opaque", nullptr, 0) > 0;
}

class ChangeReader {
 public:
  explicit ChangeReader(std::string changes) : changes_(std::move(changes)), tree_(read_tree(changes_)) {}

  Tree read(const Places& layers) {
    compare("/", layers, false);
    return std::move(tree_);
  }

 private:
  // `is_covered` says that a folder above was made anew, which hides all that it held.
  void compare(const std::string& name, const Places& places, bool is_covered) {
    TreeEntry& entry = tree_.at(name);
    // The overlay marks a removal with a character device.
    if (entry.type == FileType::kOther && fs::is_character_file(changes_ + name))
      entry = {FileType::kRemoved};
    if (places.empty()) return;
    Places folders = places;
    std::erase_if(folders,
                  [](const std::string& place) { return !fs::is_directory(fs::symlink_status(place)); });
    if (entry.type == FileType::kDirectory && !folders.empty() && folders[0] == places[0])
      compare_contents(name, folders, is_covered || is_opaque(changes_ + name));
    if (holds(places[0], entry)) tree_.erase(name);
  }

  void compare_contents(const std::string& name, const Places& folders, bool is_covered) {
    const std::string start = name == "/" ? name : name + '/';
    std::set<std::string> written;
    for (const fs::path& child : fs::directory_iterator(changes_ + name)) written.insert(child.filename());
    for (const std::string& child : written) {
      Places places;
      for (const std::string& folder : folders) {
        if (const fs::path place = fs::path(folder) / child; fs::exists(fs::symlink_status(place)))
          places.push_back(place);
      }
      compare(start + child, places, is_covered);
    }
    for (const std::string& folder : is_covered ? folders : Places()) {
      for (const fs::path& child : fs::directory_iterator(folder)) {
        if (!written.contains(child.filename()))
          tree_[start + child.filename().native()] = {FileType::kRemoved};
      }
    }
  }

  std::string changes_;
  Tree tree_;
};

}  // namespace

void Overlay::mount_on(const std::string& target) const {
  // The top of the overlay is that of `changes`, which must thus look like the one that it covers.
  if (fs::create_directory(changes)) {
    struct stat top {};
    observer::check(stat(layers[0].c_str(), &top), layers[0]);
    const timespec times[2] = {top.st_atim, top.st_mtim};
    observer::check(chmod(changes.c_str(), top.st_mode & 07777), changes);
    observer::check(utimensat(AT_FDCWD, changes.c_str(), times, 0), changes);
  }
  fs::create_directory(changes + ".work");
  mount_new(
      "overlay", target, 0,
      fmt::format("lowerdir={0},upperdir={1},workdir={1}.work,userxattr", fmt::join(layers, ":"), changes));
}

Tree Overlay::read_changes() const { return ChangeReader(changes).read(layers); }

}  // namespace simi::difftest
