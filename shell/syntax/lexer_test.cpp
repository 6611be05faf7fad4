// Alias substitution (XCU 2.3.1).
#include <map>

#include "shell/syntax/parser.h"
#include "shell/unit_tests/support.h"
#include "shell/unit_tests/tree_shape.h"

namespace simi {
namespace {

using AliasTable = std::map<std::string_view, std::string_view>;

class Environment final : public ParseEnvironment {
 public:
  Environment(const AliasTable& aliases, bool posix) : aliases_(aliases), posix_(posix) {}

  [[nodiscard]] std::optional<std::string_view> find_alias(std::string_view name) const override {
    const auto found = aliases_.find(name);
    return found == aliases_.end() ? std::nullopt : std::optional(found->second);
  }
  [[nodiscard]] bool is_posix() const override { return posix_; }

 private:
  const AliasTable& aliases_;
  bool posix_;
};

std::string shape_with(const AliasTable& aliases, std::string_view text, bool posix = false) {
  const Environment environment(aliases, posix);
  StringSource source(text);
  SymbolTable names;
  Parser parser(source, names, &environment);
  std::string shapes;
  while (!parser.is_exhausted()) {
    Tree tree;
    if (const Command* command = parser.parse_complete_command(tree)) shapes += testing::shape_of(*command);
    if (const auto& error = parser.error()) return error->message;
  }
  return shapes;
}

TEST_CASE("an alias replaces only the bare name of a command") {
  CHECK(shape_with({{"a", "b c"}}, "a a; 'a'; x=1 >f a") == "(list [b c a] ['a'] [x:=1 b c 1>f])");
  CHECK(shape_with({{"if", "x"}}, "if a; then b; fi") == "(if [a]:[b])");
}

TEST_CASE("an alias that ends with a blank makes the next word a candidate") {
  CHECK(shape_with({{"a", "x "}, {"b", "y"}}, "a a b b") == "[x x y b]");
}

TEST_CASE("an alias is not substituted within its own value") {
  CHECK(shape_with({{"a", "b 1"}, {"b", "a 2"}}, "a; a") == "(list [a 2 1] [a 2 1])");
  CHECK(shape_with({{"a", "x $(a)"}}, "a") == "[x $([a])]");
  CHECK(shape_with({{"a", "x `a`"}}, "a `a`") == "[x `([a]) `([x `([a])])]");
}

TEST_CASE("an alias may hold part of a construct, several lines or nothing") {
  CHECK(shape_with({{"open", "if a; then"}, {"close", "fi"}}, "open b; close") == "(if [a]:[b])");
  CHECK(shape_with({{"a", "x '"}}, "a y'") == "[x ' y']");
  CHECK(shape_with({{"a", "x\ny"}}, "a z\nb") == "[x][y z][b]");
  CHECK(shape_with({{"a", ""}}, "a\na b") == "[b]");
}

TEST_CASE("an alias that lengthens a line leaves the later lines their numbers") {
  const AliasTable aliases{{"a", "x y z"}};
  CHECK(shape_with(aliases, ": $((a\na\na\nfi) )").ends_with(R"x((expecting ")" for the "(" on line 1))x"));
  CHECK(shape_with(aliases, "`a\na\nif b\n`").ends_with(R"(for the "if" on line 3))"));
}

TEST_CASE("a chain of aliases has a limit") {
  std::vector<std::string> names(5000);
  for (size_t i = 0; i < names.size(); ++i) names[i] = "a" + std::to_string(i);
  AliasTable aliases;
  for (size_t i = 1; i < names.size(); ++i) aliases[names[i - 1]] = names[i];
  CHECK(shape_with(aliases, "a1000") == "[a4999]");
  CHECK(shape_with(aliases, "a0") == "aliases are nested too deeply: the limit is 4096");
}

TEST_CASE("the line ends in the right place after an alias of any length") {
  for (size_t size = 1; size < 600; ++size) {
    const std::string value(size, 'x');
    REQUIRE(shape_with({{"a", value}}, "a b") == "[" + value + " b]");
  }
}

TEST_CASE("in POSIX mode an ampersand before a redirection ends a command") {
  CHECK(shape_with({}, "a &>f", true) == "(list (& [a]) [1>f])");
}

}  // namespace
}  // namespace simi
