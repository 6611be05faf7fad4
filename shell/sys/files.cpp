#include "shell/sys/files.h"

#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

namespace simi::sys {
namespace {

Result<> checked(int result) {
  if (result < 0) return Error{errno};
  return {};
}

}  // namespace

Result<> get_status(const char* path, FileStatus& status, bool follows_links) {
  return checked(::fstatat(AT_FDCWD, path, &status, follows_links ? 0 : AT_SYMLINK_NOFOLLOW));
}

Result<> get_status(int fd, FileStatus& status) { return checked(::fstat(fd, &status)); }

bool is_directory(const char* path) {
  FileStatus status;
  return get_status(path, status) && S_ISDIR(status.st_mode);
}

bool may_access(const char* path, int mode) { return ::faccessat(AT_FDCWD, path, mode, AT_EACCESS) == 0; }

Directory::Directory(const char* path) : stream_(::opendir(path)) {}

Directory::~Directory() {
  if (stream_) ::closedir(stream_);
}

const dirent* Directory::next() { return stream_ ? ::readdir(stream_) : nullptr; }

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

std::optional<std::string> home_directory(const std::string& user) {
  const passwd* entry = ::getpwnam(user.c_str());
  if (!entry) return std::nullopt;
  return entry->pw_dir;
}

}  // namespace simi::sys
