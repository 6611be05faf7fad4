// The whole of what the shells did on a case that did not pass, as files, where a diff is not enough.
#pragma once

#include <filesystem>

#include "difftest/report/record.h"

namespace simi::difftest {

// Makes the folder. Throws if it holds anything, which might be taken for this run's.
void start_evidence(const std::filesystem::path& folder);

// Writes nothing if every candidate passed.
void write_evidence(const std::filesystem::path& folder, const RunInfo& run, const Case& test,
                    const Comparison& comparison, const CaseRecord& record);

}  // namespace simi::difftest
