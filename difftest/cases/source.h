// Streams of cases. One is read only when a worker is free, so their texts are never all in memory.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "difftest/cases/case.h"
#include "difftest/cases/script_search.h"

namespace simi::difftest {

// Gives the next case, or nothing at the end. It is called by one thread at a time.
using CaseSource = std::function<std::optional<Case>()>;

// The scripts that `paths` name, in a fixed order. A file counts as it is; in a folder, those files count
// that end in .sh, name a shell after #!, open with the case marker or are read by a script with `.`. Links
// inside a folder are followed only to files. Throws if a path does not exist; a file or folder that cannot
// be read gives a case with an error.
CaseSource cases_in(const std::vector<std::filesystem::path>& paths, const SearchOptions& options = {});

// All of `sources`, one after the other.
CaseSource concatenate(std::vector<CaseSource> sources);

}  // namespace simi::difftest
