// Finds another of simi's programs.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>

namespace simi::command_line {

// The one beside this program, or in `source_folder` of the same build tree; otherwise the name, for PATH.
inline std::string find_companion(const std::string& name, const std::filesystem::path& source_folder) {
  const std::filesystem::path own_folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::filesystem::path& path :
       {own_folder / name, own_folder.parent_path() / source_folder / name}) {
    if (std::filesystem::is_regular_file(path) && access(path.c_str(), X_OK) == 0) return path;
  }
  return name;
}

}  // namespace simi::command_line
