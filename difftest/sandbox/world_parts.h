// What the machine's world and an image's are both built from.
#pragma once

#include <string>

#include "difftest/sandbox/world.h"

namespace simi::difftest {

// It holds the command of the shell under test. The text of `sh` is thus the same under every shell, since a
// case may copy it into the tree.
inline constexpr std::string_view kCommandFile = "/.simi/command";

inline SuppliedFile folder(std::string path, unsigned mode = 0755) {
  return {std::move(path), FileType::kDirectory, mode};
}
inline SuppliedFile link(std::string path, std::string target) {
  return {std::move(path), FileType::kSymlink, 0777, std::move(target)};
}
inline SuppliedFile program(std::string path, std::string text) {
  return {std::move(path), FileType::kRegular, 0755, std::move(text)};
}

bool is_below(std::string_view path, std::string_view top);

// Adds the binding and its mount point.
void show(World& world, const Binding& binding);
// The stage, what it exposes, and kCommandFile.
void show_stage(World& world, const Placement& placement);

// Throws for a path that the lab needs.
void add_to_tree(World& world, SuppliedFile file);

// The program that stands in for the command.
std::string recorder_text(const Recorder& recorder);

}  // namespace simi::difftest
