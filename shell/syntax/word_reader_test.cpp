#include "shell/syntax/script.h"
#include "shell/unit_tests/support.h"
#include "shell/unit_tests/tree_shape.h"

namespace simi {
namespace {

using testing::shape_of;

// Of the word's properties: `e` it has an expansion, `s` it may split, `g` it may be a pattern.
std::string flags_of(const std::string& text) {
  const Script script(text);
  REQUIRE(script.commands().size() == 1);
  const Word& word = script.commands()[0]->as<SimpleCommand>().words()[0];
  return std::string(word.has_expansion, 'e') + std::string(word.may_split, 's') +
         std::string(word.may_glob, 'g');
}

TEST_CASE("quotes are removed, and the parts of a word remember them") {
  CHECK(shape_of(R"(a'b'"c"\d$'\x65'f)") == "[a+'bcde'+f]");
  CHECK(shape_of(R"('' "" "$@")") == "['' '' q$@]");
}

TEST_CASE("in double quotes a backslash escapes only what is special there") {
  CHECK(shape_of(R"("\$\`\"\\ \a\'")") == R"(['$`"\ \a\''])");
}

TEST_CASE("a dollar sign that begins nothing is text") {
  CHECK(shape_of(R"($ a$ "$" $%)") == "[$ a$ '$' $%]");
}

TEST_CASE("a positional parameter has more than one digit only in braces") {
  CHECK(shape_of("$10 ${10}") == "[$1+0 $10]");
}

TEST_CASE("each operator in braces is told from those that begin as it does") {
  CHECK(shape_of("${x-a} ${x:-a} ${x:=} ${x?a b} ${x:+a}") ==
        "[{$x - a} {$x :- a} {$x :=} {$x ? a b} {$x :+ a}]");
  CHECK(shape_of("${x#a} ${x###} ${x%a} ${x%%a}") == "[{$x # a} {$x ## #} {$x % a} {$x %% a}]");
  CHECK(shape_of("${x/a} ${x//a/b/c} ${x: -1:2}") == "[{$x / a} {$x // a b/c} {$x substring ' -1' '2'}]");
}

TEST_CASE("a hash in braces is a length only before a lone parameter") {
  CHECK(shape_of("${#} ${#x} ${##} ${#-} ${#-x} ${##x}") ==
        "[$# {$x length} {$# length} {$- length} {$# - x} {$# # x}]");
}

TEST_CASE("other shells' expansions parse, to fail only if they are reached") {
  CHECK(shape_of("${x^^} ${!x} ${x[0]} ${}") == "[{invalid} {invalid} {invalid} {invalid}]");
}

TEST_CASE("inside double quotes a default is quoted and a pattern is not") {
  CHECK(shape_of(R"("${x-*'a'}" "${x#*'a'}")") == "[q{$x - '*'a''} q{$x # *+'a'}]");
}

TEST_CASE("a substitution ends where its commands do, not at the first parenthesis") {
  CHECK(shape_of("$(case x in a) b;; esac # )\n)c") == "[$((case x a:[b]))+c]");
  CHECK(shape_of("$() a<(b) >(c)") == "[$(-) a+<([b]) >([c])]");
}

TEST_CASE("two parentheses are arithmetic if they close together, and otherwise a subshell") {
  CHECK(shape_of("$(( (1) + $x ))") == "[arith(' (1) + '+q$x+' ')]");
  CHECK(shape_of("$((a); b)") == "[$((list (subshell [a]) [b]))]");
  CHECK_FALSE(Script(testing::repeated("$((", 100) + "a" + testing::repeated(") )", 100)).error());
}

TEST_CASE("backquotes lose one level of backslashes, and before a double quote only inside double quotes") {
  CHECK(shape_of(R"(`a \$x \`b\` \"`)") == R"([`([a $x `([b]) '"'])])");
  CHECK(shape_of(R"("`a \"b c\"`")") == "[q`([a 'b c'])]");
}

TEST_CASE("a tilde-prefix starts a word or follows a colon in an assignment, and holds no quoting") {
  CHECK(shape_of("a ~ ~u/b b~ ~'u' ~$x") == "[a tilde(~) tilde(~u)+/b b~ ~+'u' ~+$x]");
  CHECK(shape_of("x=~/a:~u:b~") == "[x:=assigned(~)+/a:+assigned(~u)+:b~]");
}

TEST_CASE("a word says which steps of expansion it may need") {
  CHECK(flags_of("a'*'[").empty());
  CHECK(flags_of("a?") == "g");
  CHECK(flags_of("['a']") == "g");
  CHECK(flags_of("\"$x\"") == "e");
  CHECK(flags_of("$x") == "es");
  CHECK(flags_of("\"$@\"") == "es");
  CHECK(flags_of("\"${x-$@}\"") == "es");
}

TEST_CASE("NUL bytes are dropped, and all other bytes kept") {
  CHECK(shape_of({"a\0b \x01\x7f\x80\xff\r", 9}) == "[ab \x01\x7f\x80\xff\r]");
}

}  // namespace
}  // namespace simi
