// Command search (XCU 2.9.1.4).
#pragma once

#include <string>
#include <string_view>

#include "shell/exec/shell.h"

namespace simi {

// The entry of a command name, with its built-in filled in.
inline CommandEntry& resolve(Shell& shell, Symbol* name) {
  CommandEntry& entry = name->slot<CommandEntry>();
  if (!std::exchange(entry.builtin_is_known, true)) entry.builtin = shell.program.find_builtin(name->name());
  return entry;
}

// The first regular file called `name` in the directories of `path` that allows `access` (X_OK or R_OK).
// The error is EACCES if only others were found, and otherwise ENOENT.
Result<std::string> search_path(std::string_view name, std::string_view path, int access);

// The location that is remembered for a name under the present PATH, or null.
const std::string* remembered_location(const Shell& shell, const CommandEntry& entry);

// The file that a command name runs. `uses_default_path` is for `command -p`.
Result<std::string> locate_utility(Shell& shell, std::string_view name, bool uses_default_path = false);

}  // namespace simi
