// The system calls that small utilities consist of.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <string>

#include "shell/base/result.h"

namespace simi::sys {

Result<> make_directory(const char* path);
Result<> remove_directory(const char* path);
// A symbolic one that holds `text`.
Result<> make_link(const char* text, const char* path);
Result<> change_mode(const char* path, mode_t mode);
// Removes a directory and what is in it, following no link. After `most` entries it gives up with EFBIG.
Result<> remove_tree(const char* path, size_t most);
// The absolute name without links, of a file that exists.
Result<std::string> real_path(const char* path);
// What `uname` prints for one of the option letters s, n, r, v and m.
Result<std::string> system_name(char letter);

}  // namespace simi::sys
