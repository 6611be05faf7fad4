// Applies the rules to the scripts that liveness-check is to look at.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "liveness/check/scan.h"

namespace simi::liveness {

// With control characters written as \xNN, so that a name or a message stays on its line.
[[nodiscard]] std::string printable(std::string_view text);

struct Scope {
  OptionalRules rules;
  std::function<bool(const std::string& path)> excludes;
};

struct Survey {
  OptionalRules rules;
  std::vector<std::string> checked;
  std::vector<std::string> excluded;
  std::vector<Finding> findings;  // With one of kind kUnchecked for each path that could not be checked.
  bool is_whole = false;          // It covers the whole repository.
};

// A file is checked whatever its name; a folder is searched for shell files.
[[nodiscard]] Survey check_paths(const std::vector<std::string>& paths, const Scope& scope);

// Moves to the top of the git work tree, and checks the shell files that it tracks. Throws outside one.
[[nodiscard]] Survey check_repository(const Scope& scope);

}  // namespace simi::liveness
