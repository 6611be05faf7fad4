// The file system: status, directories, the working directory and home directories.
#pragma once

#include <dirent.h>
#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>

#include "shell/base/result.h"
#include "shell/base/scoped.h"

namespace simi::sys {

using FileStatus = struct stat;

Result<> get_status(const char* path, FileStatus& status, bool follows_links = true);
Result<> get_status(int fd, FileStatus& status);
inline bool is_same_file(const FileStatus& a, const FileStatus& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}
bool is_directory(const char* path);
// `mode` is R_OK, W_OK or X_OK, judged by the effective ids.
bool may_access(const char* path, int mode);

// A directory that cannot be read has no entries.
class Directory : Pinned {
 public:
  explicit Directory(const char* path);
  ~Directory();
  // Null after the last entry. `.` and `..` are among them.
  const dirent* next();

 private:
  DIR* stream_;
};

Result<std::string> working_directory();
Result<> change_directory(const char* path);
std::optional<std::string> home_directory(const std::string& user);

}  // namespace simi::sys
