#include "difftest/compare/judge.h"

#include <doctest/doctest.h>

namespace simi::difftest {
namespace {

using Series = std::vector<Observation>;

Observation prints(const std::string& output, int status = 0) {
  return {.ending = Ending::kFinished, .status = status, .output = output};
}

Observation leaves(const std::string& stamp, const std::string& result) {
  return {.ending = Ending::kFinished,
          .tree = {{"/stamp", {.content = stamp}}, {"/result", {.content = result}}}};
}

// A series repeats its last run.
std::string_view verdict(const Series& control, const Series& candidate, const std::string& directives = "") {
  const auto replay = [](const Series& series) {
    return [&series, next = std::size_t{0}]() mutable { return series[std::min(next++, series.size() - 1)]; };
  };
  Runs control_runs("control", 3, replay(control));
  Runs candidate_runs("candidate", 3, replay(candidate));
  return name_of(
      judge(parse_case("a.sh", "#: simi-case 1\n" + directives), control_runs, candidate_runs).verdict);
}

TEST_CASE("repeats tell a divergence from noise, even in the last of them") {
  const Observation a = prints("a");
  const Observation b = prints("b");
  CHECK(verdict({a}, {a}) == "PASS");
  CHECK(verdict({a}, {b}) == "DIVERGE");
  CHECK(verdict({a, a, a, b}, {b}) == "PASS");  // With nothing left to compare, which the worker sees to.
  CHECK(verdict({a}, {b, b, b, a}) == "UNSTABLE");
  CHECK(verdict({a}, {b, {Ending::kCrashed}}) == "CRASH");
}

TEST_CASE("noise in one place hides nothing in another") {
  CHECK(verdict({prints("1"), prints("2")}, {prints("3", 1), prints("4", 1)}) == "DIVERGE");
  CHECK(verdict({leaves("1", "a"), leaves("2", "a")}, {leaves("3", "b"), leaves("4", "b")}) == "DIVERGE");
  CHECK(verdict({leaves("1", "a"), leaves("2", "a")}, {leaves("3", "a"), leaves("4", "a")}) == "PASS");
  CHECK(verdict({prints("1\na\n"), prints("2\na\n")}, {prints("3\nb\n"), prints("4\nb\n")}) == "DIVERGE");
  CHECK(verdict({prints("a\n1\n"), prints("a\n2\n")}, {prints("a\n")}) == "DIVERGE");
  CHECK(verdict({prints("1\na\n"), prints("2\na\n")}, {prints("3\nb\n"), prints("4\nc\n")}) == "UNSTABLE");
  CHECK(verdict({prints("a", 1), prints("a", 2)}, {prints("a", 3)}) == "NONDETERMINISTIC");
  CHECK(verdict({prints("1"), prints("2")}, {prints("3")}, "#: expect status 1") == "UNEXPECTED");
}

TEST_CASE("lines that come and go are allowed only where the control has them") {
  const Series control{prints("a\n1\n2\nz\n"), prints("a\nz\n")};
  CHECK(verdict(control, {prints("a\n7\n8\n9\nz\n")}) == "PASS");
  CHECK(verdict(control, {prints("a\n7\ny\n")}) == "DIVERGE");
  CHECK(verdict(control, {prints("7\na\nz\n")}) == "DIVERGE");
  CHECK(verdict(control, {prints("a\nz\n7\n")}) == "DIVERGE");
}

TEST_CASE("a steady line is compared behind any amount of noise") {
  const auto around = [](const std::string& middle, const std::string& mark, int count) {
    std::string noise;
    for (int line = 0; line < count; ++line) noise += mark + std::to_string(line) + '\n';
    return prints("first\n" + noise + middle + '\n' + noise + "last\n");
  };
  const Series control{around("m", "a", 700), around("m", "b", 3), around("m", "c", 450)};
  CHECK(verdict(control, {around("m", "d", 900), around("m", "e", 2)}) == "PASS");
  CHECK(verdict(control, {around("x", "d", 900), around("x", "e", 2)}) == "DIVERGE");
}

TEST_CASE("a line that is steady only by luck makes no candidate unstable") {
  const Observation a = prints("a");
  const Observation b = prints("b");
  CHECK(verdict({a, a, a, a, a, a, b}, {b, a}) == "PASS");
}

TEST_CASE("a control-defect mark excuses only the control, and only where it is wrong") {
  const std::string mark = "#: control-defect why\n#: expect stdout right\n";
  CHECK(verdict({prints("wrong")}, {prints("right")}, mark) == "CONTROL_DEFECT");
  CHECK(verdict({{Ending::kCrashed}}, {prints("right")}, mark) == "CONTROL_DEFECT");
  CHECK(verdict({{Ending::kCrashed}}, {prints("wrong")}, mark) == "CRASH");
  CHECK(verdict({prints("wrong")}, {prints("wrong")}, mark) == "UNEXPECTED");
  CHECK(verdict({prints("wrong")}, {prints("other")}, mark) == "DIVERGE");
  CHECK(verdict({prints("right")}, {prints("right", 1)}, mark) == "DIVERGE");
  CHECK(verdict({prints("wrong")}, {prints("right")}, "#: expect stdout right") == "DIVERGE");
}

}  // namespace
}  // namespace simi::difftest
