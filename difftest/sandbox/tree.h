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

// Whether the path has just this entry.
bool holds(const std::string& path, const TreeEntry& entry);

// Also what lies in folders that are not writable.
void remove_tree(const std::string& root);

// Nothing may be running in the tree. It opens up what the run made unreadable, after noting the mode.
// Throws if the tree is too large or too deep to read. The folder named `closed` is not looked into.
Tree read_tree(const std::string& root, std::string_view closed = {});

}  // namespace simi::difftest
