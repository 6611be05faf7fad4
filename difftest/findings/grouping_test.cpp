#include "difftest/findings/grouping.h"

#include <doctest/doctest.h>

namespace simi::difftest {
namespace {

using Members = std::vector<std::size_t>;

TEST_CASE("scripts that need one operator are a group, whatever carries it") {
  const std::vector<Group> groups =
      group_by_cause({"case ${v%%a*} in b) echo y;; esac", "echo $((1 << 2))", "v=a; echo ${v%%a}"});
  REQUIRE(groups.size() == 2);
  CHECK(groups[0].trait == "${v%%pattern}");
  CHECK(groups[0].members == Members{2, 0});
  CHECK(groups[1].trait == "$(( << ))");
}

TEST_CASE("an arithmetic operator is the same before a sign") {
  CHECK(group_by_cause({"echo $((0<=0))", "echo $((-1<=-1))"}).size() == 1);
  CHECK(group_by_cause({"echo $((1<<1))", "echo $((1<=1))", "echo $((a<<=1))"}).size() == 3);
}

TEST_CASE("a long option is one trait, and not one for each letter") {
  CHECK(group_by_cause({"cat --number"}).at(0).trait == "cat --number");
  CHECK(group_by_cause({"cat --number", "cat -n"}).size() == 2);
}

TEST_CASE("a construct is the cause if it is all that many different scripts share") {
  const std::vector<Group> groups =
      group_by_cause({"(cd /); echo a", "(umask 0); echo a", "(set -f); echo a", "(shift); echo a"});
  REQUIRE(groups.size() == 1);
  CHECK(groups[0].cause == "subshell");
}

TEST_CASE("scripts that do not parse are grouped by the syntax that fails") {
  CHECK(group_by_cause({"a=(1)", "list=(x y)", "a |& b"}).size() == 2);
}

TEST_CASE("a script without traits has a group too") {
  CHECK(group_by_cause({"echo a", ""}).at(0).members.size() == 2);
  CHECK(group_by_cause({}).empty());
}

}  // namespace
}  // namespace simi::difftest
