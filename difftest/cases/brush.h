// The YAML test suites of the brush shell: `cases:` with `name`, `stdin`, `args` and `known_failure`.
#pragma once

#include <filesystem>
#include <vector>

#include "difftest/cases/case.h"

namespace simi::difftest {

struct BrushCase {
  Case test;  // Named FILE/TITLE. Its script is what follows -c in `args`, or else `stdin`.
  bool known_failure = false;
  bool skip = false;
};

bool is_brush_suite(const std::filesystem::path& file);

// Throws, naming the file and the line, if it is not such a suite.
std::vector<BrushCase> read_brush_suite(const std::filesystem::path& file);

}  // namespace simi::difftest
