// The system calls that small utilities consist of.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <string>

#include "shell/base/result.h"

namespace simi::sys {

Result<> make_directory(const char* path);
Result<> remove_directory(const char* path);
// These two fail if the name is taken. The link is a symbolic one that holds `text`.
Result<> make_file(const char* path);
Result<> make_link(const char* text, const char* path);
Result<> change_mode(const char* path, mode_t mode);
// Removes a directory and what is in it. It follows no link, and stops at whatever check_removal would
// refuse.
Result<> remove_tree(const char* path);

// These change nothing, and succeed if all that can be seen allows the change.
Result<> check_new_entry_in(const char* directory);
// `path` is an entry of `directory`. No part of it may be the root or a mount point, and a directory may have
// at most `most` entries in all.
Result<> check_removal(const char* directory, const char* path, size_t most);
Result<> check_mode_change(const char* path);

// Whether this program was started with more rights than its caller had.
bool gained_privileges();
// The absolute name without links, of a file that exists.
Result<std::string> real_path(const char* path);
// What `uname` prints for one of the option letters s, n, r, v and m.
Result<std::string> system_name(char letter);

}  // namespace simi::sys
