// Gives each script that is executed a view of the folder in which it was found.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "difftest/cases/case.h"
#include "difftest/sandbox/folder_view.h"
#include "difftest/sandbox/site.h"

namespace simi::difftest {

class Neighbours {
 public:
  // `paths` are the scripts and folders that were named, and `tree` is that of --tree. Throws if one of them
  // lies outside it.
  Neighbours(const std::vector<std::filesystem::path>& paths, const std::optional<std::string>& tree,
             Site site);

  // A folder's view is made for its first case, when no other thread may have been started yet.
  void settle(Case& test);

 private:
  std::vector<std::filesystem::path> folders_;  // The outermost first.
  Site site_;
  std::map<std::filesystem::path, FolderView> views_;
};

}  // namespace simi::difftest
