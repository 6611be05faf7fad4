#include "difftest/boot/boot_image.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <deque>
#include <map>
#include <set>

#include "difftest/cases/text.h"
#include "difftest/cli/locations.h"
#include "difftest/sandbox/job.h"
#include "liveness/cancel.h"
#include "observer/fd.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kLargestFolder = 1ULL << 30;

struct stat status_of(const fs::path& path) {
  struct stat status {};
  observer::check(lstat(path.c_str(), &status), path);
  return status;
}

// What belongs to the user belongs to root in the guest, since only root could have made it so.
std::string packed(const fs::path& folder) {
  std::set<fs::path> paths{folder / "."};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    paths.insert(entry.path());
  initramfs::Archive archive;
  std::deque<std::string> contents;
  std::map<std::pair<dev_t, ino_t>, std::uint32_t> inodes;
  std::uint64_t bytes = 0;
  for (const fs::path& path : paths) {
    if (liveness::cancelled()) throw Interrupted();
    const struct stat status = status_of(path);
    const auto [inode, is_first] = inodes.emplace(std::pair(status.st_dev, status.st_ino), inodes.size() + 1);
    const bool has_bytes = S_ISREG(status.st_mode) && is_first;
    if (has_bytes && (bytes += status.st_size) > kLargestFolder)
      throw std::runtime_error(folder.string() + " holds more than 1 GiB; put such a root on a --disk");
    contents.push_back(has_bytes                 ? read_head(path, status.st_size)
                       : S_ISLNK(status.st_mode) ? fs::read_symlink(path).native()
                                                 : "");
    archive.push_back({.name = path.lexically_relative(folder),
                       .data = contents.back(),
                       .inode = inode->second,
                       .mode = status.st_mode,
                       .user = status.st_uid == getuid() ? 0 : status.st_uid,
                       .group = status.st_gid == getgid() ? 0 : status.st_gid,
                       .links = static_cast<std::uint32_t>(S_ISREG(status.st_mode) ? status.st_nlink : 1),
                       .mtime = static_cast<std::uint32_t>(status.st_mtime),
                       .devices = {0, 0, major(status.st_rdev), minor(status.st_rdev)}});
  }
  return archive_of(std::move(archive));
}

fs::path as_file(const fs::path& path, const fs::path& scratch) {
  if (!fs::exists(path)) throw std::runtime_error(path.string() + ": no such image or folder");
  if (fs::is_regular_file(path)) return path;
  if (!fs::is_directory(path)) throw std::runtime_error(path.string() + " is neither a file nor a folder");
  write_file(scratch, packed(fs::canonical(path)));
  return scratch;
}

}  // namespace

std::string archive_of(initramfs::Archive entries) {
  entries.push_back({.name = std::string(initramfs::kTrailer)});
  std::string bytes;
  initramfs::append_archive(entries, bytes);
  return bytes;
}

BootImage::BootImage(const fs::path& path, std::string title, const fs::path& scratch)
    : title_(std::move(title)), file_(as_file(path, scratch)), contents_(file_, find_simi_initramfs()) {
  std::set<ino_t> counted;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(contents_.root().top())) {
    const struct stat status = status_of(entry.path());
    if (!S_ISDIR(status.st_mode) && counted.insert(status.st_ino).second) raw_bytes_ += status.st_size;
    const std::string name = entry.path().filename();
    if (name.find(".ko") != std::string::npos) drivers_ += '/' + name + '\n';
    if (name == "modules.builtin" && S_ISREG(status.st_mode)) drivers_ += read_file(entry.path());
  }
}

bool BootImage::has_driver(const std::string& module) const {
  return drivers_.find('/' + module + ".ko") != std::string::npos;
}

void BootImage::swap_into(const fs::path& output, const std::string& shell) const {
  run_initramfs_tool({find_simi_initramfs(), "--shell", shell, "--", file_, output},
                     fmt::format("simi-initramfs makes no NEW of {}: ", title_));
}

}  // namespace simi::difftest
