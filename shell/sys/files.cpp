#include "shell/sys/files.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "shell/base/list.h"
#include "shell/sys/call.h"
#include "shell/sys/fd.h"
#include "shell/sys/process.h"
#include "shell/sys/resources.h"

namespace simi::sys {
namespace {

// The magic numbers are those of statfs(2).
Result<FileSystem> identify(int result, const struct statfs& status) {
  SIMI_TRY(checked(result));
  switch (static_cast<uint32_t>(status.f_type)) {
    case 0x9fa0:
      return FileSystem::kProc;
    case 0x62656572:
      return FileSystem::kSys;
    case 0x01021994:  // tmpfs and ramfs may have no limit, and then no blocks.
    case 0x858458f6:
      return FileSystem::kStored;
    default:
      return status.f_blocks > 0 ? FileSystem::kStored : FileSystem::kOtherMadeUp;
  }
}

bool is_member_of(gid_t group) {
  if (group == ::getegid()) return true;
  List<gid_t> groups(std::max(::getgroups(0, nullptr), 0));
  const int count = ::getgroups(static_cast<int>(groups.size()), groups.data());
  return count > 0 && std::count(groups.begin(), groups.end(), group) > 0;
}

}  // namespace

Result<> get_status(const char* path, FileStatus& status, bool follows_links) {
  return checked(uninterrupted(
      [&] { return ::fstatat(AT_FDCWD, path, &status, follows_links ? 0 : AT_SYMLINK_NOFOLLOW); }));
}

Result<> get_status(int fd, FileStatus& status) { return checked(::fstat(fd, &status)); }

bool is_directory(const char* path) {
  FileStatus status;
  return get_status(path, status) && S_ISDIR(status.st_mode);
}

Result<bool> may_access(const char* path, Access access) {
  const int mode = access == Access::kRead ? R_OK : access == Access::kWrite ? W_OK : X_OK;
  // AT_EACCESS takes a call of Linux 5.8, which some sandboxes refuse with EPERM. It matters only with
  // borrowed ids, or where a capability may allow what the ids do not.
  Result<> allowed = has_borrowed_ids() ? Error{EACCES} : checked(::access(path, mode));
  if (allowed.error().code() == EACCES) allowed = checked(::faccessat(AT_FDCWD, path, mode, AT_EACCESS));
  if (allowed) return true;
  const int code = allowed.error().code();
  const bool is_unwritable = access == Access::kWrite && (code == EROFS || code == ETXTBSY);
  if (is_unwritable || code == EPERM || means_no_file(allowed.error())) return false;
  return allowed.error();
}

bool mode_allows(const FileStatus& status, Access access) {
  const mode_t everyone = access == Access::kRead ? 0444 : access == Access::kWrite ? 0222 : 0111;
  const mode_t bits = status.st_mode & everyone;
  if (bits == everyone) return true;
  const uid_t user = ::geteuid();
  if (user == 0) return access != Access::kExecute || bits != 0;
  return (bits & (status.st_uid == user ? S_IRWXU : is_member_of(status.st_gid) ? S_IRWXG : S_IRWXO)) != 0;
}

Result<std::string> read_link(const char* path) {
  char target[PATH_MAX];
  const ssize_t size = ::readlink(path, target, sizeof target);
  SIMI_TRY(checked(size));
  return std::string(target, size);
}

Result<FileSystem> file_system_of(const char* path) {
  struct statfs status;
  return identify(uninterrupted([&] { return ::statfs(path, &status); }), status);
}

Result<FileSystem> file_system_of(int fd) {
  struct statfs status;
  return identify(uninterrupted([&] { return ::fstatfs(fd, &status); }), status);
}

bool can_store(int fd, size_t size) {
  const Result<Limit> limit = get_limit(RLIMIT_FSIZE);
  if (!limit || limit->rlim_cur != RLIM_INFINITY) return false;
  struct statfs disk;
  const Result<FileSystem> kind = identify(::fstatfs(fd, &disk), disk);
  return kind && *kind == FileSystem::kStored &&
         (disk.f_blocks == 0 || uint64_t{disk.f_bavail} * disk.f_bsize >= size);
}

Directory::Directory(const char* path) {
  result_ = checked(uninterrupted([&] { return (stream_ = ::opendir(path)) ? 0 : -1; }));
}

Directory::~Directory() {
  if (stream_) ::closedir(stream_);
}

const dirent* Directory::next() {
  if (!result_) return nullptr;
  errno = 0;
  const dirent* const entry = ::readdir(stream_);
  if (!entry) result_ = Error{errno};
  return entry;
}

Result<> list_directory(const char* path, bool wants_directories, Buffer& names, size_t most) {
  Directory directory(path);
  while (const dirent* entry = directory.next()) {
    if (most-- == 0) return Error{EFBIG};
    if (wants_directories && entry->d_type == DT_REG) continue;
    names.append(entry->d_name);
    names.push_back('\0');
  }
  return directory.result();
}

Result<std::string> working_directory() {
  // The small buffer comes first because start-up asks, and a page touched costs more than a call.
  for (const size_t size : {size_t{128}, size_t{PATH_MAX}}) {
    std::string path(size, '\0');
    if (::getcwd(path.data(), size))
      return std::string(path.c_str());  // NOLINT(readability-redundant-string-cstr)
  }
  return Error{errno};
}

Result<> change_directory(const char* path) { return checked(::chdir(path)); }

Result<std::optional<std::string>> home_directory(const char* user) {
  errno = 0;
  if (const passwd* entry = ::getpwnam(user)) return std::optional<std::string>(entry->pw_dir);
  // A system may have no list of users at all.
  if (errno != 0 && !means_no_file(Error{errno})) return Error{errno};
  return std::optional<std::string>();
}

}  // namespace simi::sys
