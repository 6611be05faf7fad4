#include "shell/interactive/line_editor.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "shell/interactive/characters.h"

namespace simi::interactive {
namespace {

// A person who types `input` slowly: each byte comes only when the editor waits for it.
struct Typist final : Console, Vocabulary {
  int read_byte(int timeout_ms) override {
    return timeout_ms == 0 || position == input.size() ? kNoInput
                                                       : static_cast<unsigned char>(input[position++]);
  }
  void write(std::string_view text) override { output += text; }
  WindowSize size() override { return window; }
  void offer_commands(Matches& /*matches*/) override {}
  void offer_variables(Matches& /*matches*/) override {}
  std::string_view variable(std::string_view /*name*/) override { return "/missing"; }
  std::string_view alias(std::string_view name) override {
    return name == "_m" ? "wcwX\033" : name == "_r" ? "@r@r" : name == "_f" ? "dfziX\033" : "";
  }

  Reading type(const std::string& keys, EditingOptions options = {}) {
    input += keys;
    return editor.read_line("> ", options);
  }

  std::string input;
  size_t position = 0;
  std::string output;
  WindowSize window{24, 80};
  History history;
  LineEditor editor{*this, history, *this};
};

std::string edited(const std::string& keys, EditingOptions options = {}) {
  Typist typist;
  for (const char* command : {"echo first one", "ls second", "echo third"}) typist.history.add(command);
  REQUIRE(typist.type(keys + "\r", options) == Reading::kLine);
  return std::string(typist.editor.line());
}

std::string in_vi(const std::string& line, const std::string& commands) {
  return edited(line + "\0330" + commands, {.vi = true});
}

TEST_CASE("every terminal's arrows, Home, End and Delete") {
  for (const std::string left : {"\033[D", "\033OD", "\002"}) CHECK(edited("ac" + left + "b") == "abc");
  for (const std::string home : {"\033[H", "\033OH", "\033[1~", "\033[7~", "\001"}) {
    for (const std::string end : {"\033[F", "\033OF", "\033[4~", "\033[8~", "\005"}) {
      CHECK(edited(std::string("xb").append(home).append("\033[3~a").append(end).append("c")) == "abc");
    }
  }
  CHECK(edited("one two\033[1;5D\033[1;5D\033[1;3C!") == "one! two");
}

TEST_CASE("unknown keys insert nothing") {
  CHECK(edited("a\033[15~\033[[A\033OP\033[201~\033[12;40R\033z\032b") == "ab");
  CHECK(edited("a\033[") == "a");
  CHECK(edited("a\033") == "a");
}

TEST_CASE("killing, yanking, transposing and undoing") {
  CHECK(edited("one two\002\002\013") == "one t");
  CHECK(edited("one two\002\002\025") == "wo");
  CHECK(edited("a /b/c \027") == "a ");
  CHECK(edited("a /b/c\033\177") == "a /b/");
  CHECK(edited("a bb cc\001\033f\033d") == "a cc");
  CHECK(edited("a b c\027\027\001\031") == "b ca ");
  CHECK(edited("ab\024") == "ba");
  CHECK(edited("aéc\002\002\024") == "éac");
  CHECK(edited("keep\025\037") == "keep");
  CHECK(edited("a\026\tb") == "a\tb");
  CHECK(edited("cat \033.") == "cat third");
}

TEST_CASE("a character and its combining marks are one step") {
  CHECK(edited("ae\u0301\177") == "a");
  CHECK(edited("日本😀\002\002\004") == "日😀");
  CHECK(edited("\xe6z\xff\177") == "\xe6z");
}

TEST_CASE("widths") {
  CHECK(first_glyph("é").width == 1);
  CHECK(first_glyph("語").width == 2);
  CHECK(first_glyph("한").width == 2);
  CHECK(first_glyph("😀").width == 2);
  CHECK(first_glyph("\u0e01\u0e34x").size == 6);
  std::string shown;
  CHECK(append_visible(shown, "\033\177\xc2\x9b語") == 8);
  CHECK(shown == R"(^[^???語)");
}

TEST_CASE("Up and Down keep the line that was being typed") {
  CHECK(edited("\033[A\033[A") == "ls second");
  CHECK(edited("\020\020\020\020\020") == "echo first one");
  CHECK(edited("draft\020\020\016\016\016") == "draft");
}

TEST_CASE("Ctrl-R") {
  CHECK(edited("\022echo") == "echo third");
  CHECK(edited("\022echo\022\022") == "echo first one");
  CHECK(edited("\022sec\013x") == "ls x");
  CHECK(edited("\022fix\177\177\177th") == "echo third");
  CHECK(edited("draft\022ls\007") == "draft");
}

TEST_CASE("how a line ends") {
  Typist typist;
  CHECK(typist.type("one\rtwo\003\004half") == Reading::kLine);
  CHECK(typist.position == 4);
  CHECK(typist.type("") == Reading::kInterrupted);
  CHECK(typist.type("") == Reading::kEndOfFile);
  CHECK(typist.type("") == Reading::kEndOfFile);
}

TEST_CASE("typing at the end of the line sends only its echo") {
  Typist typist;
  typist.type("echo 日本\r");
  CHECK(typist.output == "> \033[?2004hecho 日本\033[?2004l\n");
}

TEST_CASE("a dumb terminal is edited with backspaces") {
  Typist typist;
  typist.type("ac\002b\005\r", {.dumb_terminal = true});
  CHECK(typist.output == "> ac\b \bbc\bc\n");
}

TEST_CASE("vi motions") {
  const std::pair<const char*, const char*> cases[] = {
      {"w", "ab|.c de fg"},   {"W", "ab.c |de fg"},  {"3w", "ab.c |de fg"},  {"e", "a|b.c de fg"},
      {"E", "ab.|c de fg"},   {"$", "ab.c de f|g"},  {"$bb", "ab.c |de fg"}, {"WB", "|ab.c de fg"},
      {"fd", "ab.c |de fg"},  {"t ", "ab.|c de fg"}, {"f ;", "ab.c de| fg"}, {"2f ,", "ab.c| de fg"},
      {"$T.", "ab.|c de fg"}, {"fz", "|ab.c de fg"}, {"4|", "ab.|c de fg"},  {"99lh", "ab.c de |fg"},
  };
  for (const auto& [motion, result] : cases) CHECK(in_vi("ab.c de fg", std::string(motion) + "i|") == result);
}

TEST_CASE("vi changes") {
  const std::pair<const char*, const char*> cases[] = {
      {"x", " bb cc"},
      {"3x", "b cc"},
      {"$X", "a bb c"},
      {"dw", "bb cc"},
      {"d2w", "cc"},
      {"wde", "a  cc"},
      {"wD", "a "},
      {"dd", ""},
      {"cwX", "X bb cc"},
      {"c2wX", "X cc"},
      {"wCX", "a X"},
      {"SX", "X"},
      {"dfb", "b cc"},
      {"dtb", "bb cc"},
      {"$db", "a bb c"},
      {"ré", "é bb cc"},
      {"3~", "A Bb cc"},
      {"xp", " abb cc"},
      {"ywP", "a a bb cc"},
      {"aX", "aX bb cc"},
      {"AX\033IY", "Ya bb ccX"},
      {"dw.", "cc"},
      {"cwX\033w.", "X X cc"},
      {"cwXY\033u", "a bb cc"},
      {"#", "#a bb cc"},
      {"kk", "ls second"},
      {"kj", "a bb cc"},
      {"/echo\rn", "echo first one"},
      {"\033[Cx", "abb cc"},
      {"dzx", " bb cc"},
      {"xywu", "a bb cc"},
      {"$Fbd;", "a b cc"},
      {"RXY", "XYbb cc"},
      {"$RXY", "a bb cXY"},
      {"RXY\033iZ", "XZYbb cc"},
      {"RX\033w.", "X Xb cc"},
      {"xxU", ""},
      {"kxxU", "echo third"},
      {"kxxUu", "ho third"},
      {"kkxk", "echo third"},
      {"kkxkj", "s second"},
      {"G", "echo first one"},
      {"2G", "ls second"},
      {"kk9j", "a bb cc"},
      {"_X", "a thirdX bb cc"},
      {"$1_", "a bb cc echo"},
      {"/^ls\r", "ls second"},
      {"/f*one\r", "echo first one"},
      {"/lsx\177\r", "ls second"},
      {"/\177x", " bb cc"},
      {"/echo\r/\r", "echo first one"},
      {"/echo\rnN", "echo third"},
      {"G?echo\r", "echo third"},
      {"G?s\rnx", "s second"},
      {"@m", "a X cc"},
      {"@zx", " bb cc"},
      {"x3.", " cc"},
      {"2x.", " cc"},
      {"x2..", "cc"},
      {"d2w1.", ""},
      {"2d2l", " cc"},
      {"wcW-", "a - cc"},
      {"wsX", "a Xb cc"},
      {"wYP", "a bb ccbb cc"},
      {"$\177x", "a bb c"},
      {"wiX\025Y", "Y"},
      {"A\026\nd\033#", "#a bb cc\n#d"},
      {"cfbxx\033$.", "xxb cc"},
  };
  for (const auto& [commands, result] : cases) {
    const std::string keys = commands;
    CAPTURE(keys);
    CHECK(in_vi("a bb cc", keys) == result);
  }
}

TEST_CASE("a vi command that cannot be carried out rings the bell and changes nothing") {
  for (const std::string commands :
       {"h",  "b",  "X",  "$l", "$w",  "$e",   "fz",   ";",      "dz",    "p", "2k", "j",
        "2G", "2v", "2_", "n",  "/\r", "/z\r", "?a\r", "/a\033", "r\033", "Q", "@r", "@f"}) {
    CAPTURE(commands);
    Typist typist;
    typist.history.add("a");
    CHECK(typist.type("bb cc\0330" + commands + "\r", {.vi = true}) == Reading::kLine);
    CHECK(typist.editor.line() == "bb cc");
    CHECK(std::count(typist.output.begin(), typist.output.end(), '\a') == 1);
  }
}

TEST_CASE("a vi command that awaits a key does not swallow the end of the line") {
  for (const std::string start : {"2", "d", "d2", "f", "dt", "r", "@", "/a"}) {
    CAPTURE(start);
    CHECK(Typist().type("a\033" + start + "\003", {.vi = true}) == Reading::kInterrupted);
    CHECK(Typist().type("a\033" + start, {.vi = true}) == Reading::kEndOfFile);
  }
}

TEST_CASE("bracketed text is inserted as it is") {
  const std::string paste = "\033[200~x\t\033[D\003\177\ry\033[201~";
  CHECK(edited("ab\002" + paste) == "ax\t\033[D\003\177\nyb");
  CHECK(in_vi("ab", "\033[200~dd\033[201~") == "ddab");
  CHECK(edited("ab" + paste + "\037") == "ab");
  CHECK(edited("\022\033[200~sec\033[201~") == "ls second");
  CHECK(Typist().type("\033[200~a\r") == Reading::kEndOfFile);
  CHECK(Typist().type("\033[200~a\r\003") == Reading::kInterrupted);
}

TEST_CASE("without a window size, rows are broken after 80 columns") {
  Typist typist;
  typist.window = {};
  typist.type(std::string(79, 'a') + std::string(78, 'b') + "語\r");
  const std::string rows = std::string(78, 'a') + "\na" + std::string(78, 'b') + "\n語";
  CHECK(typist.output == "> \033[?2004h" + rows + "\033[?2004l\n");
}

TEST_CASE("random keys never make the editor read past a line's end") {
  const std::vector<std::string> keys = {
      "a",    " ",    "語",   "\u0301", "\xe6", "\xaa", "\033", "[",    "\001", "\002",
      "\004", "\005", "\006", "\013",   "\014", "\016", "\020", "\022", "\024", "\026",
      "\027", "\031", "\037", "\177",   "2",    "b",    "c",    "d",    "e",    "f",
      "p",    "r",    "u",    "w",      "x",    "y",    ".",    ";",    "~",    "R",
      "U",    "_",    "G",    "k",      "n",    "@",    "m",    "t",    ","};
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    Typist typist;
    typist.window = {2 + round % 3, 2 + round % 7};
    typist.history.add("a 語\nb");
    std::string input = "z";
    for (int i = 0; i < 40; ++i) input += keys[random() % keys.size()];
    const Reading reading =
        typist.type(input + "z\rrest", {.vi = round % 2 == 0, .dumb_terminal = round % 5 == 0});
    CAPTURE(input);
    CHECK(reading != Reading::kInterrupted);
    CHECK(typist.position <= input.size() + 2);
  }
}

}  // namespace
}  // namespace simi::interactive
