// Adds the torture cases to the default run.
#include "difftest/cli/registry.h"
#include "difftest/generate/torture.h"

namespace simi::difftest {
namespace {

CaseSource open_torture() {
  return [cases = torture_cases(), next = std::size_t{0}]() mutable -> std::optional<Case> {
    if (next == cases.size()) return std::nullopt;
    TortureCase& torture = cases[next++];
    return Case{.name = "torture/" + torture.name,
                .script = std::move(torture.script),
                .expectations = {{.kind = Expectation::Kind::kStatus, .text = "0"},
                                 {.kind = Expectation::Kind::kEquals, .text = torture.expected_stdout}},
                .control_defect = torture.ash_defect};
  };
}

const Registered<BuiltinCases> kTorture({open_torture});

}  // namespace
}  // namespace simi::difftest
