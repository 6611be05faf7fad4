// A small diverging case, put in words for the reports and for its file.
#pragma once

#include <string>
#include <vector>

#include "difftest/findings/isolate.h"
#include "difftest/report/finding.h"

namespace simi::difftest {

std::vector<std::string> printable_lines(const std::string& script);

// The shell, the verdict, the script and each shell's result.
FindingGroup describe(const LabOptions& lab, const Isolated& isolated, std::size_t shell);

// The script comes first, so that its lines have the numbers with which it ran.
std::string case_file_of(const FindingGroup& finding, const Isolated& isolated);

}  // namespace simi::difftest
