// What a dynamically linked program of this machine needs in order to run in another root.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace simi::difftest {

struct Linkage {
  std::filesystem::path loader;
  std::map<std::string, std::filesystem::path> libraries;  // By the name that the program asks for.
};

// Nothing for a static program, and for one that this machine cannot load: it may be made for the image.
std::optional<Linkage> linkage_of(const std::filesystem::path& program);

}  // namespace simi::difftest
