#include "shell/syntax/parser.h"

#include <algorithm>
#include <cerrno>

#include "shell/base/text.h"
#include "shell/syntax/script.h"
#include "shell/sys/stack.h"
#include "shell/unit_tests/support.h"
#include "shell/unit_tests/tree_shape.h"

namespace simi {
namespace {

using testing::repeated;
using testing::shape_of;

TEST_CASE("pipes bind before and-or lists, and those before separators") {
  CHECK(shape_of("a | b && ! c || d & e; f") ==
        "(list (& (and-or (pipe [a] [b]) (pipe ! [c]) || [d])) [e] [f])");
}

TEST_CASE("a newline ends a complete command, unless an operator awaits more") {
  CHECK(shape_of("a;\n\n# comment \\\nb |\n\n c &&\n d") == "[a] / (and-or (pipe [b] [c]) [d])");
}

TEST_CASE("assignments end at the command's name, and redirections stand anywhere") {
  CHECK(shape_of("a=1 >f b= c d=2 2>&1 e") == "[a:=1 b:= c d=2 e 1>f 2>&1]");
  CHECK(shape_of("1a=b") == "[1a=b]");
  CHECK(shape_of("'a'=b") == "['a'+=b]");
}

TEST_CASE("only bare digits just before an operator name a descriptor") {
  CHECK(shape_of("a 12<f 3 >>g '4'>|h x5<>i <&- &>j") == "[a 3 '4' x5 12<f 1>>g 1>|h 0<>i 0<&- 1&>j]");
}

TEST_CASE("a word is reserved only bare, and where the grammar allows") {
  CHECK(shape_of("a if } done") == "[a if } done]");
  CHECK(shape_of("\\if a") == "['i'+f a]");
  CHECK(shape_of("x=1 if") == "[x:=1 if]");
  CHECK(shape_of("for do in for; do in_; done") == "(for do in for [in_])");
  CHECK(shape_of("case in in (esac|in) a;; esac") == "(case in esac|in:[a])");
}

TEST_CASE("each compound command keeps its clauses and its redirections") {
  CHECK(shape_of("if a; then b; elif c; then d; else e; fi >f") == "(if [a]:[b] [c]:[d] -:[e] 1>f)");
  CHECK(shape_of("while a; do until b; do c; done done") == "(while [a]:(until [b]:[c]))");
  CHECK(shape_of("{ (a; b) }") == "(group (subshell (list [a] [b])))");
  CHECK(shape_of("case x in a|b) c;& d) ;; *) e\nesac") == "(case x a|b:[c]& d:- *:[e])");
}

TEST_CASE("a for loop without `in` differs from one with no words") {
  CHECK(shape_of("for x do a; done") == "(for x [a])");
  CHECK(shape_of("for x\nin\ndo a; done") == "(for x in [a])");
}

TEST_CASE("a function is defined in any of ash's forms, and its body owns the redirections") {
  for (const char* head : {"f()", "f ( )\n", "function f", "function f()"}) {
    CHECK(shape_of(join({head, " { a; } >g"})) == "(function f (group [a] 1>g))");
  }
  CHECK(shape_of("f() a; b") == "(list (function f [a]) [b])");
}

TEST_CASE("operators are words between double brackets, and not after them") {
  CHECK(shape_of("[[ ( a < b ) &&\n c ]] || d") == "(and-or [[[ ( a < b ) && c ]]] || [d])");
}

TEST_CASE("a line continuation may stand inside an operator, a reserved word or a name") {
  CHECK(shape_of("i\\\nf a &\\\n& b $x\\\ny; then c >\\\n>f; fi") == "(if (and-or [a] [b $xy]):[c 1>>f])");
}

TEST_CASE("here-documents follow their line in order, and a quoted delimiter stops expansion") {
  CHECK(shape_of("a <<A 3<<-'B'; b\n$x \\$ \\\"\nA\n\t$y\\\n\tB\nc") ==
        "(list [a 0<<q$x+' $ \\\"\n' 3<<'$y\\\n'] [b]) / [c]");
}

TEST_CASE("a here-document ends at its delimiter alone on a line, or with the script") {
  CHECK(shape_of("a <<E\nE \n E\nx\\\nE\nE") == "[a 0<<'E \n E\nxE\n']");
  CHECK(shape_of("a <<E\nx") == "[a 0<<'x']");
}

TEST_CASE("a newline inside a substitution does not begin an outer here-document") {
  CHECK(shape_of("a <<A $(b <<B\n2\nB\n)\n1\nA") == "[a $([b 0<<'2\n']) 0<<'1\n']");
}

TEST_CASE("a message names what was expected and where the construct began") {
  CHECK(shape_of("a\nif b\nthen c\ndone") ==
        R"([a] / 4: syntax error: unexpected "done" (expecting "fi" for the "if" on line 2))");
  CHECK(shape_of("while a\ndo b\n") ==
        R"(2: syntax error: unexpected end of file (expecting "done" for the "while" on line 1))");
  CHECK(shape_of("{\n}") == R"(2: syntax error: unexpected "}" (expecting a command for the "{" on line 1))");
  CHECK(shape_of("a $(\nb") ==
        R"x(2: syntax error: unexpected end of file (expecting ")" for the "$(" on line 1))x");
  CHECK(shape_of("a >\n") == "1: syntax error: unexpected newline (expecting a word after the redirection)");
}

TEST_CASE("a quote or brace that is never closed is reported with the line where it opened") {
  for (const char* opener : {"'", "\"", "`", "$'", "${x-", "$(("}) {
    const std::string message = shape_of(join({"\na ", opener, "\n\nb"}));
    CHECK_MESSAGE(message.starts_with("4: syntax error: unexpected end of file (expecting "), message);
    CHECK_MESSAGE(message.ends_with(" on line 2)"), message);
  }
}

TEST_CASE("what the grammar forbids is a syntax error") {
  for (const char* text : {";",
                           "a;;",
                           "a & ;",
                           "a |",
                           "| a",
                           "a && || b",
                           "()",
                           "a )",
                           "fi",
                           "{ a }",
                           "(a) b",
                           "a b()",
                           "function a=b { c; }",
                           "for 1 in a; do b; done",
                           "if a; then fi",
                           "a <<",
                           "`)`",
                           "[[ ( ]]",
                           "[[ ) ]]",
                           "[[ ( a ]]",
                           "[[ a ) ]]",
                           "[[ -n ) ]]",
                           "[[ a = ( ]]",
                           "[[ ( ) ]]",
                           "[[ ( a && ) ]]",
                           "[[ ( a ) ) ]]",
                           "[[ a =~ (b ]]",
                           "[[ a =~ b) ]]"}) {
    CHECK_MESSAGE(shape_of(text).starts_with("1: syntax error"), text);
  }
}

TEST_CASE("a thousand levels of nesting parse, and too many give a message") {
  const std::pair<const char*, const char*> constructs[] = {
      {"(", ")"},    {"{ ", ";}"}, {"if a; then ", "; fi"}, {"$( ", ")"}, {"\"${x-", "}\""},
      {"$((", "))"}, {"f() ", ""}};
  for (const auto& [opening, closing] : constructs) {
    const std::string text = repeated(opening, 1000) + "a" + repeated(closing, 1000);
    CHECK_MESSAGE(!Script(text).error(), text.substr(0, 20));
    CHECK(shape_of(repeated(opening, 1000000)) == join({"1: ", kTooDeep}));
  }
}

TEST_CASE("flat lists have no limit") {
  for (const char* link : {"a;", "a&&", "a|", "a "}) CHECK_FALSE(Script(repeated(link, 50000) + "a").error());
}

// Gives the lines of a text, and then an error instead of the end.
class CountingSource final : public Source {
 public:
  explicit CountingSource(std::string_view text) : lines_(text) {}

  Result<std::string_view> next_line(bool continues_command) override {
    requests += continues_command ? '+' : '1';
    if (lines_.is_exhausted()) return Error{EIO};
    return lines_.next_line(continues_command);
  }

  std::string requests;  // `1` for the first line of a command, and `+` for each further one.

 private:
  StringSource lines_;
};

TEST_CASE("the parser asks for no line beyond the command") {
  for (const std::string_view text :
       {"a\n", "\n", "# a\n", "a;\n", "a &\n", "a \\\nb\n", "a &&\nb\n", "a <<E\nb\nE\n", "a <<'E'\nE\n",
        "f()\n{ a; }\n", "if a\nthen b\nfi\n", "a 'b\n'\n", "a $(\n)\n", "[[ a\n]]\n", "a $((b) )\n", "fi\n",
        "a >\n"}) {
    CountingSource source(text);
    SymbolTable names;
    Tree tree;
    Parser(source, names, nullptr).parse_complete_command(tree);
    CHECK_MESSAGE(source.requests == "1" + std::string(std::count(text.begin(), text.end(), '\n') - 1, '+'),
                  text);
  }
}

TEST_CASE("a failed read is an error, and the half-read command is dropped") {
  CountingSource source("a \\\n");
  SymbolTable names;
  Tree tree;
  Parser parser(source, names, nullptr);
  CHECK_FALSE(parser.parse_complete_command(tree));
  CHECK(parser.error().value_or(SyntaxError{}).read_error == EIO);
}

TEST_CASE("a command's place is its line in a file, or the place of what made its text") {
  for (const auto& [made_on, expected] : {std::pair{0U, 2U}, {7U, 7U}}) {
    std::string file = "lib.sh";
    StringSource source("{\na; }");
    source.origin = {file, made_on};
    SymbolTable names;
    Tree tree;
    const Command* group = Parser(source, names, nullptr).parse_complete_command(tree);
    file = "gone";
    const Place place = tree.place_of(group->as<Group>().body->line);
    CHECK(place.file == "lib.sh");
    CHECK(place.line == expected);
  }
}

TEST_CASE("late in a long command, nodes have the shapes and places that they have in a short one") {
  const std::string lines =
      "x=a x=a a 'a' \"$x\" $x $1 \"$1\" $@ ~ '~' abcd axcd ${x-a} $((a) ) <<E\na$x\nE\n";
  const std::string shape = shape_of(lines);
  const std::string text = "{\n" + repeated(lines, 300) + "}";
  const Script script(text);
  REQUIRE(script.commands().size() == 1);
  uint32_t line = 2;
  size_t offset = 2;
  for (const Command* command : script.commands()[0]->as<Group>().body->as<CompoundList>().commands) {
    CHECK(shape_of(*command) == shape);
    CHECK(command->line == std::exchange(line, line + 3));
    CHECK(command->span.begin == std::exchange(offset, offset + lines.size()));
  }
  CHECK(offset == text.size() - 1);
}

TEST_CASE("a background command keeps the start of its text, however long it and those before it are") {
  const std::string body = "{\n" + repeated("a b c\n", 100) + "}";
  const Script script("(\n" + repeated("d\n", 200) + body + " &\ne  f &\n)");
  REQUIRE(script.commands().size() == 1);
  const auto commands = script.commands()[0]->as<Group>().body->as<CompoundList>().commands;
  CHECK(commands[200]->as<Background>().text == body.substr(0, Background::kLongestText));
  CHECK(commands[201]->as<Background>().text == "e  f");
}

TEST_CASE("after an error the parser goes on with the next line") {
  StringSource source("a <<E ) b\nc\n");
  SymbolTable names;
  Tree tree;
  Parser parser(source, names, nullptr);
  CHECK_FALSE(parser.parse_complete_command(tree));
  const Command* next = parser.parse_complete_command(tree);
  REQUIRE(next);
  CHECK(shape_of(*next) == "[c]");
  CHECK(next->line == 2);
}

}  // namespace
}  // namespace simi
