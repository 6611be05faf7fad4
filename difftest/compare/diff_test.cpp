#include "difftest/compare/diff.h"

#include <doctest/doctest.h>

namespace simi::difftest {
namespace {

TEST_CASE("a diff starts where the texts part") {
  CHECK(diff_text("a\nb\n", "a\nb\n").empty());
  CHECK(diff_text("a\nb\nc\n", "a\nB\nc\n") == "@ line 2\n-b\n+B\n c\n");
  CHECK(diff_text("a\n", "a\nb\n") == "@ line 2\n+b\n");
}

TEST_CASE("differences that cannot be seen are spelled out") {
  CHECK(diff_text("a\n", "a") == "-a\n+a\n\\ no newline at the end\n");
  CHECK(diff_text("a\n", "a \n") == "-a\n+a\\x20\n");
  CHECK(diff_text("a\\tb\n", "a\tb\n") == "-a\\\\tb\n+a\\tb\n");
}

TEST_CASE("a whole diff has every line that differs, however far apart") {
  std::string same;
  for (int line = 0; line < 1000; ++line) same += std::to_string(line) + '\n';
  CHECK(diff_text("a\n" + same + "b\n", same + "B", Extent::kWhole) ==
        "-a\n 0\n@ line 1002\n-b\n+B\n\\ no newline at the end\n");
}

TEST_CASE("a diff of large texts is short and still shows both sides") {
  const std::string run(100'000, 'x');
  const std::string wide = diff_text(run + "A" + run, run + "B" + run);
  CHECK(wide.size() < 400);
  CHECK(wide.find("xAx") != std::string::npos);
  CHECK(wide.find("xBx") != std::string::npos);

  std::string left;
  std::string right;
  for (int line = 0; line < 100'000; ++line) {
    left += "l\n";
    right += "r\n";
  }
  CHECK(diff_text(left, right) == "-l\n-l\n-l\n-l\n-l\n-l\n+r\n+r\n+r\n+r\n+r\n+r\n@ and more\n");
}

}  // namespace
}  // namespace simi::difftest
