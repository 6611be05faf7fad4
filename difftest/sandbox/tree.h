// File trees: putting supplied files in place, and reading back everything that a run left.
#pragma once

#include <string>
#include <vector>

#include "difftest/sandbox/observation.h"

namespace simi::difftest {

// Each file replaces what has its path below `root`. Parents are made as needed.
void place_files(const std::string& root, const std::vector<SuppliedFile>& files);

// One name, without what is below it.
TreeEntry read_entry(const std::string& path);

// Nothing may be running in the tree. It opens up what the run made unreadable, after noting the mode.
// Throws if the tree is too large or too deep to read.
Tree read_tree(const std::string& root);

}  // namespace simi::difftest
