// The quoting-torture cases: awkward values, crossed with contexts that must hand a value on unchanged,
// each nested in constructs that read their text again. What a case must print follows from its value.
#pragma once

#include <string>
#include <vector>

namespace simi::difftest {

struct TortureCase {
  std::string name;  // CONTEXT/VALUE
  std::string script;
  std::string expected_stdout;
  std::string ash_defect;  // Why ash prints something else; empty if it does not.
};

std::vector<TortureCase> torture_cases();

}  // namespace simi::difftest
