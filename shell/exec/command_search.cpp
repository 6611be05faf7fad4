#include "shell/exec/command_search.h"

#include <unistd.h>

#include <cerrno>

#include "shell/base/text.h"
#include "shell/sys/files.h"

namespace simi {

Result<std::string> search_path(std::string_view name, std::string_view path, int access) {
  const mode_t for_everyone = access == X_OK ? 0111 : 0444;
  int failure = ENOENT;
  for (bool more = true; more;) {
    more = contains(path, ':');
    const std::string_view directory = take_until(path, ':');
    std::string candidate = join({directory, directory.empty() ? "" : "/", name});
    sys::FileStatus status;
    if (!sys::get_status(candidate.c_str(), status) || !S_ISREG(status.st_mode)) continue;
    if ((status.st_mode & for_everyone) == for_everyone || sys::may_access(candidate.c_str(), access)) {
      return candidate;
    }
    failure = EACCES;
  }
  return Error{failure};
}

const std::string* remembered_location(const Shell& shell, const CommandEntry& entry) {
  return entry.location_generation == shell.path_generation ? entry.location : nullptr;
}

Result<std::string> locate_utility(Shell& shell, std::string_view name, bool uses_default_path) {
  if (contains(name, '/')) return std::string(name);
  if (uses_default_path) return search_path(name, kDefaultPath, X_OK);
  const SymbolRef symbol(shell.commands.names(), name);
  if (const std::string* location = remembered_location(shell, symbol->slot<CommandEntry>())) {
    return *location;
  }
  Result<std::string> found = search_path(name, shell.variables.value_of("PATH"), X_OK);
  // A relative location changes its meaning with `cd`, and what a subshell finds is its own.
  if (found && found->starts_with('/') && !shell.light_subshell) {
    shell.commands.remember_location(symbol, *found, shell.path_generation);
  }
  return found;
}

}  // namespace simi
