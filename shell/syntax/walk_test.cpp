#include "shell/syntax/walk.h"

#include "shell/base/text.h"
#include "shell/syntax/script.h"
#include "shell/unit_tests/support.h"

namespace simi {
namespace {

// Lists the source of the nodes, as their spans give it.
class SpanLister final : public Visitor {
 public:
  explicit SpanLister(std::string_view text) : text_(text) {
    const Script script(text);
    REQUIRE_FALSE(script.error());
    for (const Command* command : script.commands()) walk(*command, *this);
  }

  std::string commands;
  std::string lines;
  std::string words;
  std::string redirections;

 private:
  bool enter(const Command& command) override {
    lines += Decimal(command.line);
    add(commands, command.span);
    return command.kind != CommandKind::kFunctionDefinition;
  }
  bool visit(const Word& word) override { return add(words, word.span); }
  bool visit(const Redirection& redirection) override { return add(redirections, redirection.span); }

  bool add(std::string& list, Span span) const {
    list += join({"[", text_.substr(span.begin, span.end - span.begin), "]"});
    return true;
  }

  std::string_view text_;
};

TEST_CASE("a command's span runs from its first token to its last") {
  CHECK(SpanLister(" a  | { b ; } >f & # c\n").commands ==
        "[a  | { b ; } >f &][a  | { b ; } >f][a][{ b ; } >f][b]");
}

TEST_CASE("a script knows where its quoting and its expansions stand") {
  const auto stretches = [](std::string_view text) {
    const Script script(text);
    std::string list;
    for (uint32_t at = 0; at < text.size(); ++at) {
      if (const Stretch* stretch = script.stretch_at(at))
        list += join({stretch->is_expansion ? "E[" : "Q[", slice(text, at, stretch->end), "]"});
    }
    return list;
  };
  CHECK(stretches(R"(a\b '$c' "$d" $'e' $ <(f) # 'g')") == R"(Q[\b]Q['$c']Q["$d"]E[$d]Q[$'e']Q[$]E[<(f)])");
  CHECK(stretches(R"(${a:-(b)} `c \$d`)") == R"(E[${a:-(b)}]E[`c \$d`]E[\$d])");
  CHECK(stretches("a <<E\n'$b'\nE\n") == "E[$b]");
}

TEST_CASE("words inside words and here-documents are visited, with their own spans") {
  const SpanLister spans("x='1' 2> f a${y:-$(b)} <<E\n`c`\nE\n");
  CHECK(spans.words == "[x='1'][a${y:-$(b)}][$(b)][b][f][`c`\nE\n][c]");
  CHECK(spans.redirections == "[2> f][<<E]");
}

TEST_CASE("a byte-order mark is skipped, and counts in the offsets") {
  CHECK(SpanLister("\xef\xbb\xbfx\ny").commands == "[x][y]");
}

TEST_CASE("a command has the number of its first line") {
  CHECK(SpanLister("a \\\n b\nc <<E\n\nE\nd '\n' $(\ne)").lines == "1368");
  CHECK(SpanLister("\n`\na`").lines == "23");
}

TEST_CASE("spans inside backquotes hold the escapes, at any depth") {
  CHECK(SpanLister(R"(`a \$b \`c \\\$d\`; e`)").commands ==
        R"([`a \$b \`c \\\$d\`; e`][a \$b \`c \\\$d\`; e][a \$b \`c \\\$d\`][c \\\$d][e])");
  CHECK(SpanLister("`\\\na`").words == "[`\\\na`][a]");
}

TEST_CASE("lines inside backquotes count the continuations") {
  CHECK(SpanLister("`\\`a; \\\nb\\``").lines == "11112");
  CHECK(SpanLister("`a \\\nb |\\\nc \\`\\\nd\\``\ne").lines == "111345");
}

TEST_CASE("lines are right where arithmetic turns out to be a subshell") {
  CHECK(SpanLister("a $((b\nc\n) | d\n)\ne").lines == "11111235");
}

TEST_CASE("a NUL byte does not shift later commands") {
  using namespace std::string_view_literals;
  CHECK(SpanLister("#\0\0\nb"sv).commands == "[b]");
}

TEST_CASE("a visitor can decline a command's children") { CHECK(SpanLister("f() { a; }\nb").words == "[b]"); }

}  // namespace
}  // namespace simi
