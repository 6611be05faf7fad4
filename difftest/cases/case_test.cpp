#include "difftest/cases/case.h"

#include <doctest/doctest.h>

#include <random>

#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

Case with_directives(const std::string& lines) { return parse_case("a.sh", "#: simi-case 1\n" + lines); }

TEST_CASE("a script without the marker is plain, whatever its comments look like") {
  const Case test = parse_case("dir/a.sh", "#: Title: backup\n#| art\necho\n");
  CHECK(test.error.empty());
  CHECK(test.script.text == "#: Title: backup\n#| art\necho\n");
  CHECK(test.path() == "/script/a.sh");
}

TEST_CASE("text is a block with newlines or one word without") {
  CHECK(with_directives("#: stdin\n#| a\n#|\n#|  b \n").directives.input == "a\n\n b \n");
  CHECK(with_directives("#: stdin $'a\\x00b'\n").directives.input == std::string("a\0b", 3));
}

TEST_CASE("a byte-order mark, CRLF and a missing last newline change no directive") {
  const Case test = parse_case("a.sh", "\xEF\xBB\xBF#: simi-case 1\r\n#: args a 'b c'\r\n#: stdin\r\n#| x");
  CHECK(test.error.empty());
  CHECK(test.directives.arguments == std::vector<std::string>{"a", "b c"});
  CHECK(test.directives.input == "x\n");
}

TEST_CASE("a mistake is named with its line") {
  const std::pair<std::string, std::string> mistakes[] = {
      {"#: expcet status 0", "line 2: 'expcet' is not one of"},
      {"#: expect status 256", "line 2: the status must be"},
      {"#: expect stdout two words", "line 2: unexpected 'words'"},
      {"#: expect stdout-match (", "line 2: bad regular expression"},
      {"#: normalize a '\\1'", "line 2: bad regular expression"},
      {"#: args 'open", "line 2: a quote is not closed"},
      {"#: args a\n#| text", "line 2: this directive takes no #| lines"},
      {"#: stdin\n\n#| text", "line 4: a #| line must follow"},
      {"#: file f mode=9", "line 2: the mode must be an octal"},
      {"#: record bin/mount", "line 2: 'bin/mount' is neither"},
      {"#: env NAME", "line 2: 'NAME' is not NAME=VALUE"},
      {"#: timeout nan", "line 2: a timeout must be"},
      {"#: simi-case 2", "line 2: version 2 of the case format needs a newer"},
      {"#: control-defect why", "control-defect needs an expectation"}};
  for (const auto& mistake : mistakes)
    CHECK(with_directives(mistake.first).error.substr(0, mistake.second.size()) == mistake.second);
  CHECK(parse_case("a.sh", "echo\n#: simi-case 1\n").error ==
        "'#: simi-case' must stand before the first command");
}

TEST_CASE("any bytes survive quoting, as one printable word") {
  std::mt19937 random(1);
  constexpr std::string_view kAwkward = "'\"\\$ \t\nxa0\xC3\xA9";
  for (int round = 0; round < 2000; ++round) {
    std::string word(random() % 8, '\0');
    for (char& byte : word)
      byte = round % 2 == 0 ? kAwkward[random() % kAwkward.size()] : static_cast<char>(random());
    const std::string quoted = quote_word(word);
    REQUIRE(split_words(quoted) == std::vector{word});
    REQUIRE(printable(quoted) == quoted);
  }
}

TEST_CASE("printable keeps UTF-8 and escapes the rest") {
  CHECK(printable("é€😀") == "é€😀");
  CHECK(printable("\x1B[0m\xC3") == "\\x1b[0m\\xc3");
  CHECK(printable("\xC0\xAF\xED\xA0\x80\xEF\xBF\xBF") == "\\xc0\\xaf\\xed\\xa0\\x80\\xef\\xbf\\xbf");
}

}  // namespace
}  // namespace simi::difftest
