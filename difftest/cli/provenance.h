// What a report says of how it came about: which shells, which options, and when.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "difftest/compare/lab.h"
#include "difftest/report/record.h"

namespace simi::difftest {

// Empty if the machine has no `sha256sum`.
std::string sha256_of(const std::filesystem::path& file);

// Adds the version and the hash of each shell, and its arguments among the options.
void identify_shells(const Lab& lab, RunInfo& run);

// The options of the lab that can change a verdict, by name.
std::map<std::string, std::string> decisive_options(const LabOptions& lab);

// Such as 2026-12-31, in UTC.
std::string today();

}  // namespace simi::difftest
