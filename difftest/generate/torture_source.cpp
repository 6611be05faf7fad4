// Adds the torture cases to the default run.
#include "difftest/cli/registry.h"
#include "difftest/generate/torture.h"

namespace simi::difftest {
namespace {

CaseSource open_torture() {
  return [cases = torture_cases(), next = std::size_t{0}]() mutable -> std::optional<Case> {
    if (next == cases.size()) return std::nullopt;
    TortureCase& torture = cases[next++];
    Case test{.name = "torture/" + torture.name, .script = {std::move(torture.script)}};
    test.directives.expectations = {{.kind = Expectation::Kind::kStatus, .text = "0"},
                                    {.kind = Expectation::Kind::kEquals, .text = torture.expected_stdout}};
    if (!torture.ash_defect.empty()) test.directives.control_defect = torture.ash_defect;
    return test;
  };
}

const Registered<BuiltinCases> kTorture({open_torture});

}  // namespace
}  // namespace simi::difftest
