// The YAML test suites of the brush shell. docs/cases.md says what each key does.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "difftest/cases/case.h"

namespace simi::difftest {

struct BrushSuite {
  // Each is named FILE/TITLE. Its script is what `invocation` names, or follows -c in `args`, or else
  // `stdin`.
  std::vector<Case> cases;
  std::vector<std::string> warnings;  // One for each unknown key, with the file and a line.
};

// Judges by the name alone.
bool is_brush_suite(const std::filesystem::path& file);

// Throws, naming the file and the line, if it is not such a suite.
BrushSuite read_brush_suite(const std::filesystem::path& file);

struct SuiteFiles {
  std::vector<std::filesystem::path> suites;  // In the order of their names.
  std::vector<std::filesystem::path> others;  // YAML without `cases:`.
};

// The YAML files below a folder. Throws if one is malformed, or none is a suite.
SuiteFiles find_brush_suites(const std::filesystem::path& folder);

}  // namespace simi::difftest
