#include "shell/sys/file_work.h"

#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "shell/sys/call.h"

namespace simi::sys {

Result<> make_directory(const char* path) { return checked(::mkdir(path, 0777)); }

Result<> remove_directory(const char* path) { return checked(::rmdir(path)); }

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
