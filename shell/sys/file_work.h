// The system calls that small utilities consist of.
#pragma once

#include <string>

#include "shell/base/result.h"

namespace simi::sys {

Result<> make_directory(const char* path);
Result<> remove_directory(const char* path);
// The absolute name without links, of a file that exists.
Result<std::string> real_path(const char* path);
// What `uname` prints for one of the option letters s, n, r, v and m.
Result<std::string> system_name(char letter);

}  // namespace simi::sys
