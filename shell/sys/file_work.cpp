#include "shell/sys/file_work.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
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

// It goes by descriptors, so that nobody can put a link in the place of a directory meanwhile.
Result<> remove_tree_at(int parent, const char* name, size_t& entries_left) {
  Fd directory(::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  SIMI_TRY(checked(directory.get()));
  const auto close_stream = [](DIR* stream) { ::closedir(stream); };
  const std::unique_ptr<DIR, decltype(close_stream)> stream(::fdopendir(directory.get()));
  if (!stream) return Error{errno};
  const int fd = directory.release();
  // If reading fails, the directory is not empty and so cannot be removed.
  while (const dirent* const entry = ::readdir(stream.get())) {
    const std::string_view inner = entry->d_name;
    if (inner == "." || inner == "..") continue;
    if (entries_left-- == 0) return Error{EFBIG};
    const Result<> removed = checked(::unlinkat(fd, entry->d_name, 0));
    SIMI_TRY(removed.error().code() == EISDIR ? remove_tree_at(fd, entry->d_name, entries_left) : removed);
  }
  return checked(::unlinkat(parent, name, AT_REMOVEDIR));
}

}  // namespace

Result<> remove_tree(const char* path, size_t most) { return remove_tree_at(AT_FDCWD, path, most); }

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
