#include "shell/sys/file_work.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "shell/sys/call.h"
#include "shell/sys/fd.h"

namespace simi::sys {
namespace {

// What statx(2) gives. The C libraries that have it name it alike, and the others not at all.
struct Entry {
  static constexpr uint64_t kUnchangeable = 0x10 | 0x20;  // Immutable, or for appending only.
  static constexpr uint64_t kMountPoint = 0x2000;

  uint32_t mask, block_size;
  uint64_t attributes;
  uint32_t links, owner, group;
  uint16_t mode, unused;
  uint64_t inode, size, blocks, known_attributes;
  uint64_t times[8];
  uint64_t special_device, device;
  uint64_t reserved[14];
};
static_assert(sizeof(Entry) == 256);

Result<> look_at(int directory, const char* name, int flags, Entry& entry) {
  constexpr long kBasicFields = 0x7ff;
  SIMI_TRY(checked(::syscall(SYS_statx, long{directory}, name, long{flags}, kBasicFields, &entry)));
  if (!(entry.known_attributes & Entry::kMountPoint)) return Error{ENOSYS};
  return entry.attributes & Entry::kUnchangeable ? Error{EPERM} : Result<>();
}

// Looks through a tree, and removes it if asked to. It goes by descriptors, so that nobody can put a link in
// the place of a directory meanwhile.
class Removal {
 public:
  Removal(size_t most, bool acts) : entries_left_(most), acts_(acts) {}

  // `parent` describes the directory that the entry is in; it is null if that has been checked before.
  Result<> visit(int directory, const char* name, const Entry* parent) {
    Entry entry;
    SIMI_TRY(look_at(directory, name, AT_SYMLINK_NOFOLLOW, entry));
    if (entry.attributes & Entry::kMountPoint) return error(name, "a mount point");
    if (parent && (parent->mode & S_ISVTX) && parent->owner != ::geteuid() && entry.owner != ::geteuid()) {
      return Error{EPERM};
    }
    const bool is_directory = S_ISDIR(entry.mode);
    if (is_directory) {
      Entry root;
      SIMI_TRY(look_at(AT_FDCWD, "/", 0, root));
      const bool is_root = entry.device == root.device && entry.inode == root.inode;
      if (is_root || (parent && entry.device != parent->device)) return error(name, "a root");
      SIMI_TRY(visit_contents(directory, name, entry));
    }
    return acts_ ? checked(::unlinkat(directory, name, is_directory ? AT_REMOVEDIR : 0)) : Result<>();
  }

 private:
  Result<> visit_contents(int parent, const char* name, const Entry& entry) {
    SIMI_TRY(checked(::faccessat(parent, name, W_OK | X_OK, 0)));
    Fd directory(::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    SIMI_TRY(checked(directory.get()));
    const auto close_stream = [](DIR* stream) { ::closedir(stream); };
    const std::unique_ptr<DIR, decltype(close_stream)> stream(::fdopendir(directory.get()));
    if (!stream) return Error{errno};
    const int fd = directory.release();
    for (;;) {
      errno = 0;
      const dirent* const inner = ::readdir(stream.get());
      if (!inner) return Error{errno};
      const std::string_view inner_name = inner->d_name;
      if (inner_name == "." || inner_name == "..") continue;
      if (entries_left_-- == 0) return error(name, "too many entries");
      // Another process may be removing it too.
      const Result<> visited = visit(fd, inner->d_name, &entry);
      if (!acts_ || visited.error().code() != ENOENT) SIMI_TRY(visited);
    }
  }

  size_t entries_left_;
  const bool acts_;
};

}  // namespace

Result<> remove_tree(const char* path) {
  constexpr size_t kMostEntries = 256;  // It may have grown since it was checked. This bounds the depth too.
  return Removal(kMostEntries, true).visit(AT_FDCWD, path, nullptr);
}

Result<> check_new_entry_in(const char* directory) { return checked(::access(directory, W_OK | X_OK)); }

Result<> check_removal(const char* directory, const char* path, size_t most) {
  Entry parent;
  SIMI_TRY(look_at(AT_FDCWD, directory, 0, parent));
  SIMI_TRY(check_new_entry_in(directory));
  return Removal(most, false).visit(AT_FDCWD, path, &parent);
}

Result<> check_mode_change(const char* path) {
  Entry entry;
  SIMI_TRY(look_at(AT_FDCWD, path, 0, entry));
  if (entry.owner != ::geteuid()) return Error{EPERM};
  // For a mount that is read-only.
  return checked(::access(path, W_OK));
}

bool gained_privileges() { return ::getauxval(AT_SECURE) != 0; }

Result<> make_file(const char* path) { return open(path, O_WRONLY | O_CREAT | O_EXCL); }

Result<> make_directory(const char* path) { return checked(::mkdir(path, 0777)); }

Result<> remove_directory(const char* path) { return checked(::rmdir(path)); }

Result<> make_link(const char* text, const char* path) { return checked(::symlink(text, path)); }

Result<> change_mode(const char* path, mode_t mode) { return checked(::chmod(path, mode)); }

Result<std::string> real_path(const char* path) {
  char resolved[PATH_MAX];
  if (!::realpath(path, resolved)) return Error{errno};
  return std::string(resolved);
}

Result<std::string> system_name(char letter) {
  utsname names;
  SIMI_TRY(checked(::uname(&names)));
  return std::string(letter == 's'   ? names.sysname
                     : letter == 'n' ? names.nodename
                     : letter == 'r' ? names.release
                     : letter == 'v' ? names.version
                                     : names.machine);
}

}  // namespace simi::sys
