#include "packaging/initramfs/writers.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cstring>

#include "liveness/cancel.h"
#include "observer/fd.h"
#include "observer/supervise.h"
#include "packaging/initramfs/refusal.h"
#include "packaging/initramfs/swap.h"
#include "script_reader/text.h"

namespace simi::initramfs {
namespace {

namespace fs = std::filesystem;
using observer::check;

using Attributes = std::map<std::string, std::string>;

observer::Fd create(const fs::path& file, mode_t mode) {
  return observer::Fd(check(open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), file));
}

void write_all(const observer::Fd& fd, std::string_view data, const fs::path& name) {
  constexpr std::size_t kLargestWrite = 1 << 30;
  while (!data.empty())
    data.remove_prefix(check(write(fd.get(), data.data(), std::min(data.size(), kLargestWrite)), name));
}

struct stat status_of(const fs::path& path) {
  struct stat status {};
  check(lstat(path.c_str(), &status), path);
  return status;
}

void set_times(const fs::path& path, timespec accessed, timespec modified) {
  const timespec times[] = {accessed, modified};
  check(utimensat(AT_FDCWD, path.c_str(), times, AT_SYMLINK_NOFOLLOW), path);
}

void stop_if_interrupted() {
  if (liveness::cancelled()) refuse("interrupted; nothing was written");
}

// Gives `fill` a path in a private folder, which becomes `folder` only if all goes well.
void make_folder(const fs::path& folder, const auto& fill) {
  liveness::cancel_on_signals();
  std::string scratch = folder.parent_path() / ".simi-initramfs.XXXXXX";
  check(mkdtemp(scratch.data()) != nullptr ? 0 : -1, folder);
  const fs::path root = scratch + "/root";
  try {
    fill(root);
    const fs::perms permissions = fs::status(root).permissions();
    fs::permissions(root,
                    permissions | fs::perms::owner_write);  // A folder that moves has its `..` rewritten.
    fs::rename(root, folder);
    fs::permissions(folder, permissions);
  } catch (...) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch, ignored)) {
      if (!entry.is_symlink() && entry.is_directory()) fs::permissions(entry, fs::perms::owner_all, ignored);
    }
    fs::remove_all(scratch, ignored);
    throw;
  }
  fs::remove(scratch);
}

Attributes attributes_of(const fs::path& file) {
  Attributes attributes;
  std::string names(XATTR_LIST_MAX, '\0');
  names.resize(std::max<ssize_t>(llistxattr(file.c_str(), names.data(), names.size()), 0));
  for (const std::string_view name : reader::split(names, std::string(1, '\0'))) {
    std::string& value = attributes[std::string(name)] = std::string(XATTR_SIZE_MAX, '\0');
    value.resize(check(lgetxattr(file.c_str(), name.data(), value.data(), value.size()), file));
  }
  return attributes;
}

// Those of the program that the path led to. A signature is for the old bytes, and a program that stays under
// another name keeps its capabilities to itself.
Attributes attributes_to_keep(const reader::RootFolder& root, const std::string& path,
                              std::vector<std::string>& warnings) {
  const fs::path program = root.on_machine(path);
  if (!fs::is_regular_file(program)) return {};
  Attributes attributes = attributes_of(program);
  const bool stays = root.resolve(path) != path || fs::hard_link_count(program) > 1;
  for (const char* name : {"security.ima", "security.evm", stays ? "security.capability" : ""}) {
    if (attributes.erase(name) > 0)
      warnings.push_back(
          fmt::format("the attribute {} was for the old program, and {} does not get it", name, path));
  }
  return attributes;
}

}  // namespace

void write_new_file(const fs::path& file, std::string_view data, fs::perms permissions) {
  liveness::cancel_on_signals();
  const observer::Fd fd = create(file, static_cast<mode_t>(permissions));
  try {
    write_all(fd, data, file);
    check(fsync(fd.get()), file);
    stop_if_interrupted();
  } catch (...) {
    fs::remove(file);  // Half an image must not be booted.
    throw;
  }
}

std::vector<std::string> change_folder(const fs::path& top, const Changes& changes) {
  const reader::RootFolder root(top);
  std::vector<std::string> warnings;
  const struct stat shell = status_of(top.native() + root.locate("/bin/sh"));
  std::map<std::string, Attributes> attributes;
  for (const auto& [name, change] : changes) {
    if (S_ISREG(change.mode)) attributes[name] = attributes_to_keep(root, name, warnings);
  }
  for (const auto& [name, change] : changes) {
    const fs::path path = top.native() + name;
    const struct stat folder = status_of(path.parent_path());
    const struct stat old = root.info(name).mode != 0 ? status_of(path) : shell;
    check(chmod(path.parent_path().c_str(), folder.st_mode | S_IWUSR), path);
    fs::remove(path);  // It may be a hard link to busybox.
    S_ISLNK(change.mode) ? fs::create_symlink(change.data, path)
                         : write_all(create(path, S_IRUSR | S_IWUSR), change.data, path);
    // Only root may give a file away, and for others the whole copy is their own.
    if (lchown(path.c_str(), old.st_uid, old.st_gid) != 0 && errno != EPERM) check(-1, path);
    for (const auto& [key, value] : attributes[name]) {
      if (lsetxattr(path.c_str(), key.c_str(), value.data(), value.size(), 0) != 0)
        warnings.push_back(
            fmt::format("{} does not keep its attribute {}: {}", name, key, std::strerror(errno)));
    }
    if (S_ISREG(change.mode)) check(chmod(path.c_str(), change.mode), path);
    set_times(path, old.st_atim, old.st_mtim);
    set_times(path.parent_path(), folder.st_atim, folder.st_mtim);
    check(chmod(path.parent_path().c_str(), folder.st_mode), path);
  }
  return warnings;
}

std::vector<std::string> write_changed_copy(const fs::path& old, const Changes& changes,
                                            const fs::path& copy) {
  std::vector<std::string> warnings;
  make_folder(copy, [&](const fs::path& root) {
    const observer::Observation done = observer::supervise(
        {.argv = {"cp", "-a", "--", old / ".", root}},
        {.timeout = liveness::Timeout(std::chrono::hours(24)), .stop_at_output_limit = false});
    stop_if_interrupted();
    if (done.exit != observer::Exit::code(0))
      refuse("cannot copy it: {}", done.err.bytes.substr(0, done.err.bytes.find('\n')));
    warnings = change_folder(root, changes);
  });
  return warnings;
}

void unpack(const reader::FileTree& tree, const fs::path& folder) {
  const auto* source = dynamic_cast<const reader::RootFolder*>(&tree);
  std::vector<std::string> names = all_paths(tree);
  names.insert(names.begin(), "/");
  make_folder(folder, [&](const fs::path& root) {
    std::map<std::pair<std::uint64_t, std::uint64_t>, fs::path> written;
    for (const std::string& name : names) {
      stop_if_interrupted();
      const fs::path path = root.native() + name;
      const reader::FileInfo info = tree.info(name);
      if (!S_ISDIR(info.mode) && source == nullptr && (name == "/" || !tree.list(name).empty()))
        refuse("the archive is damaged: {} is both a folder and a file", name);
      if (S_ISDIR(info.mode)) {
        fs::create_directory(path);
        check(chmod(path.c_str(), (info.mode & 01777) | S_IRWXU), path);
      } else if (S_ISLNK(info.mode)) {
        fs::create_symlink(info.target.empty() ? "." : info.target, path);
      } else if (S_ISFIFO(info.mode)) {
        check(mkfifo(path.c_str(), 0666), path);
      } else if (const auto [first, is_new] = written.try_emplace(info.identity, path); !is_new) {
        fs::create_hard_link(first->second, path);
      } else {
        if (source != nullptr && S_ISREG(info.mode)) {
          fs::copy_file(source->top().native() + name, path);
        } else {
          write_all(create(path, S_IRUSR | S_IWUSR), S_ISREG(info.mode) ? tree.read(name, SIZE_MAX) : "",
                    path);
        }
        check(chmod(path.c_str(), (info.mode & 0777) | S_IRUSR | S_IWUSR), path);
        set_times(path, {info.mtime, 0}, {info.mtime, 0});
      }
    }
  });
}

}  // namespace simi::initramfs
