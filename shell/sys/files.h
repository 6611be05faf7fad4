// The file system: status, links, directories, the working directory and home directories.
#pragma once

#include <dirent.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell/base/buffer.h"
#include "shell/base/result.h"
#include "shell/base/scoped.h"

namespace simi::sys {

using FileStatus = struct stat;

// Whether an error about a path says that it leads to no file, rather than that the system could not look.
inline bool means_no_file(const Error& failure) {
  return failure.code() == ENOENT || failure.code() == ENOTDIR || failure.code() == ELOOP ||
         failure.code() == ENAMETOOLONG || failure.code() == EACCES;
}

Result<> get_status(const char* path, FileStatus& status, bool follows_links = true);
Result<> get_status(int fd, FileStatus& status);
inline bool is_same_file(const FileStatus& a, const FileStatus& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}
bool is_directory(const char* path);

enum class Access : uint8_t { kRead, kWrite, kExecute };
// Judged by the system, for the effective ids and capabilities.
Result<bool> may_access(const char* path, Access access);
// Judged by the mode bits and the effective ids alone. Root may do anything, but run only what somebody may.
bool mode_allows(const FileStatus& status, Access access);

// The error is EINVAL if the file is no symbolic link.
Result<std::string> read_link(const char* path);

// A stored one keeps what is written to its files. The kernel makes up those of the others as they are read.
enum class FileSystem : uint8_t { kProc, kSys, kOtherMadeUp, kStored };
Result<FileSystem> file_system_of(const char* path);
Result<FileSystem> file_system_of(int fd);
// Whether this regular file is a stored one, with room for `size` more bytes under any limit.
bool can_store(int fd, size_t size);

class Directory : Pinned {
 public:
  explicit Directory(const char* path);
  ~Directory();
  // Null after the last entry, and after an error. `.` and `..` are among them.
  const dirent* next();
  // Why the directory could not be opened or read to its end.
  [[nodiscard]] Result<> result() const { return result_; }

 private:
  DIR* stream_;
  Result<> result_;
};

// Appends each name and a NUL. With `wants_directories`, what is known to be a regular file is left out.
// More than `most` entries give EFBIG.
Result<> list_directory(const char* path, bool wants_directories, Buffer& names, size_t most = SIZE_MAX);

Result<std::string> working_directory();
Result<> change_directory(const char* path);
// Nothing if there is no such user.
Result<std::optional<std::string>> home_directory(const char* user);

}  // namespace simi::sys
