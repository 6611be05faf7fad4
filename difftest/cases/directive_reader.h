// Reads the `#:` lines of a text. A mistake throws, with its line.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "difftest/cases/directives.h"

namespace simi::difftest {

struct Reading {
  Directives directives;
  std::vector<std::string> warnings;  // Of lines that look like directives and are none.
};

// Whether `text` opens with the comment that turns directives on.
bool has_case_marker(std::string_view text);

// `folder` is where `include` and `copy` look.
Reading read_directives(std::string_view text, const std::filesystem::path& folder);

// A file of directives alone. Relative paths start from `directory`.
Reading load_directives(const std::filesystem::path& file, std::string_view directory);

// For a text whose directives are not read, for this `reason`: a warning if it seems to have some.
std::vector<std::string> warn_of_directives(std::string_view text, std::string_view reason);

}  // namespace simi::difftest
