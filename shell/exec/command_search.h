// Command search (XCU 2.9.1.4).
#pragma once

#include <cerrno>
#include <string>
#include <string_view>

#include "shell/exec/shell.h"

namespace simi {

// Null if there is none of that name.
const Builtin* find_builtin(const Shell& shell, std::string_view name);

// The entry of a command name, with its built-in filled in.
inline CommandEntry& resolve(Shell& shell, Symbol* name) {
  CommandEntry& entry = name->slot<CommandEntry>();
  if (!std::exchange(entry.builtin_is_known, true)) entry.builtin = find_builtin(shell, name->name());
  return entry;
}

// The regular files of one name, in a list of directories, that allow some access.
class PathSearch {
 public:
  PathSearch(std::string_view name, std::string_view path, sys::Access access)
      : name_(name), rest_(path), access_(access) {}

  // At the end the error is ENOENT, or else why a file could not be used or a directory not be searched.
  Result<std::string> next();

 private:
  std::string_view name_;
  std::string_view rest_;
  sys::Access access_;
  bool has_more_ = true;
  Error failure_{ENOENT};
};

// The search for a utility. `uses_default_path` is for `command -p`.
PathSearch search_for_utility(Shell& shell, std::string_view name, bool uses_default_path);
// The file that a command name runs.
Result<std::string> locate_utility(Shell& shell, std::string_view name, bool uses_default_path = false);
// An empty path forgets the location.
void remember_location(Shell& shell, std::string_view name, std::string_view path);

}  // namespace simi
