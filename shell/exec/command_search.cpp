#include "shell/exec/command_search.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/exec/subshell.h"

namespace simi {

const Builtin* find_builtin(const Shell& shell, std::string_view name) {
  if (name.empty()) return nullptr;
  auto builtin = std::partition_point(shell.builtins().begin(), shell.builtins().end(),
                                      [&](const Builtin& other) { return other.name[0] < name[0]; });
  for (; builtin != shell.builtins().end() && builtin->name[0] == name[0]; ++builtin) {
    if (name == builtin->name) return &*builtin;
  }
  return nullptr;
}

Result<std::string> PathSearch::next() {
  const mode_t for_everyone = access_ == sys::Access::kExecute ? 0111 : 0444;
  while (has_more_) {
    has_more_ = contains(rest_, ':');
    const std::string_view directory = take_until(rest_, ':');
    std::string candidate = join({directory, directory.empty() ? "" : "/", name_});
    sys::FileStatus status;
    if (const Result<> found = sys::get_status(candidate.c_str(), status); !found) {
      if (!sys::means_no_file(found.error())) failure_ = found.error();
    } else if (S_ISREG(status.st_mode)) {
      const Result<bool> allowed = (status.st_mode & for_everyone) == for_everyone
                                       ? true
                                       : sys::may_access(candidate.c_str(), access_);
      if (allowed.value_or(false)) return candidate;
      failure_ = allowed ? Error{EACCES} : allowed.error();
    }
  }
  return failure_;
}

PathSearch search_for_utility(Shell& shell, std::string_view name, bool uses_default_path) {
  return {name, uses_default_path ? CString(kDefaultPath) : shell.variables.value_of("PATH"),
          sys::Access::kExecute};
}

Result<std::string> locate_utility(Shell& shell, std::string_view name, bool uses_default_path) {
  if (contains(name, '/')) return std::string(name);
  const CommandEntry* entry = uses_default_path ? nullptr : shell.commands.find(name);
  if (const std::string* location = entry ? shell.remembered_location(*entry) : nullptr) return *location;
  Result<std::string> found = search_for_utility(shell, name, uses_default_path).next();
  if (found && !uses_default_path) remember_location(shell, name, *found);
  return found;
}

void remember_location(Shell& shell, std::string_view name, std::string_view path) {
  const SymbolRef symbol(shell.commands.names(), name);
  std::unique_ptr<Location> location(path.empty() ? nullptr
                                                  : new Location{std::string(path), shell.path_generation});
  location = shell.commands.set_location(symbol, std::move(location));
  if (shell.light_subshell) shell.light_subshell->restore_later(symbol, std::move(location));
}

}  // namespace simi
