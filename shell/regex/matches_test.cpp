#include "shell/regex/matches.h"

#include <regex.h>

#include "shell/base/text.h"
#include "shell/base/utf8.h"
#include "shell/unit_tests/support.h"

namespace simi::regex {
namespace {

using testing::Dice;
using testing::repeated;

// "yes", "no" or the error.
std::string answer(std::string_view expression, std::string_view text, bool utf8 = false) {
  const Result<bool> found = matches(expression, text, utf8);
  return std::string(!found ? found.error().message() : *found ? "yes" : "no");
}

bool is_bad(std::string_view expression) {
  return answer(expression, "").starts_with("bad regular expression");
}

// glibc is wrong about an anchor in a repeated group, and about a back-reference to a group that is repeated
// or may be empty. So the generator keeps to the rest, and a test below has those.
class Generator {
 public:
  explicit Generator(Dice& dice) : dice_(dice) {}

  std::string expression() {
    if (dice_.below(4) > 0) return alternatives(0, true);
    constexpr std::string_view kGroups[] = {"(a+)", "(.)", "([ab]{1,2})", "(a|ab|é)", "(\\w)", "(b.)"};
    return join({branch(2, false), dice_.pick(kGroups), branch(2, false), "\\1", branch(2, false)});
  }

 private:
  std::string alternatives(int depth, bool may_anchor) {
    std::string text = branch(depth, may_anchor);
    while (dice_.below(3) == 0) text += join({"|", branch(depth, may_anchor)});
    return text;
  }

  std::string branch(int depth, bool may_anchor) {
    constexpr std::string_view kAtoms[] = {
        "a",       "a",    "a",      "b",     "b",     "é",           ".",
        "\\.",     "\\/",  "\\w",    "\\W",   "\\s",   "\\S",         "[ab]",
        "[^a]",    "[é/]", "[]a\\]", "[^é.]", "[.-9]", "[[:alpha:]]", "[^[:space:]b]",
        "[[.-.]!]"};
    constexpr std::string_view kAnchors[] = {"^", "^", "$", "$", "\\b", "\\<", "\\>"};
    constexpr std::string_view kRepeats[] = {"",    "",     "",      "",     "",    "*",  "*",  "+",     "?",
                                             "{2}", "{1,}", "{0,2}", "{,1}", "{0}", "+?", "?*", "{2}{2}"};
    std::string text;
    for (size_t count = dice_.below(4); count > 0; --count) {
      const std::string_view repeat = dice_.pick(kRepeats);
      if (may_anchor && dice_.below(5) == 0) {
        text += dice_.pick(kAnchors);
      } else if (depth < 2 && dice_.below(4) == 0) {
        text += join(
            {"(", alternatives(depth + 1, may_anchor && (repeat.empty() || repeat == "?")), ")", repeat});
      } else {
        text += join({dice_.pick(kAtoms), repeat});
      }
    }
    return text;
  }

  Dice& dice_;
};

TEST_CASE("generated expressions match what they match for glibc") {
  constexpr int kRounds = 6000;
  constexpr int kTexts = 12;
  constexpr std::string_view kText[] = {"a", "a", "a", "b", "b", "é", " ", "/", ".", "\\", "_", "1", "-"};
  Dice dice(1);
  int matched = 0;
  for (int round = 0; round < kRounds; ++round) {
    const bool utf8 = round >= kRounds / 2;
    set_library_encoding(utf8);
    std::string source = Generator(dice).expression();
    // Most expressions match some part of any text.
    if (round % 2 == 0 && source.find("\\1") == std::string::npos) source = join({"^(", source, ")$"});
    regex_t oracle;
    REQUIRE_MESSAGE(regcomp(&oracle, source.c_str(), REG_EXTENDED) == 0, source);
    for (int i = 0; i < kTexts; ++i) {
      const std::string text = dice.text(kText, 6);
      const bool expected = regexec(&oracle, text.c_str(), 0, nullptr, 0) == 0;
      const std::string found = answer(source, text, utf8);
      if (found != (expected ? "yes" : "no"))
        FAIL_CHECK(source, " on '", text, "' gives ", found, ", UTF-8: ", utf8);
      matched += expected;
    }
    regfree(&oracle);
  }
  CHECK(matched > kRounds * kTexts / 4);
  CHECK(matched < kRounds * kTexts * 3 / 4);
}

TEST_CASE("strings of special characters are refused only if glibc refuses them") {
  constexpr std::string_view kPieces[] = {"a", "b", "(",  ")",  "[",  "]",  "{",     "}",   "1",
                                          "2", ",", "*",  "+",  "?",  "|",  "^",     "$",   "-",
                                          ".", ":", "[:", ":]", "[.", ".]", "digit", "\\\\"};
  set_library_encoding(false);
  Dice dice(2);
  int refused = 0;
  for (int round = 0; round < 30000; ++round) {
    const std::string source = dice.text(kPieces, 7);
    regex_t oracle;
    const bool is_valid = regcomp(&oracle, source.c_str(), REG_EXTENDED) == 0;
    if (is_valid) regfree(&oracle);
    // musl lets an anchor be repeated.
    const bool may_differ = !is_valid && source.find_first_of("^$") != std::string::npos;
    if (is_bad(source) == is_valid && !may_differ) FAIL_CHECK(source, " gives ", answer(source, ""));
    refused += !is_valid;
  }
  CHECK(refused > 5000);
}

TEST_CASE("an anchor holds wherever it stands") {
  CHECK(answer("^v[0-9](\\.|$)?", "v1-rc") == "yes");
  CHECK(answer("^(a$)+$", "aa") == "no");
  CHECK(answer("(^a){2}", "aa") == "no");
  CHECK(answer("^(a|b$){2}$", "ab") == "yes");
  CHECK(answer("a^*b", "ab") == "yes");
  CHECK(answer("a^b", "a^b") == "no");
  CHECK(answer("a$", "a\nb") == "no");
  CHECK(answer("a\\Bb", "ab") == "yes");
  CHECK(answer("a\\B", "a b") == "no");
}

TEST_CASE("a back-reference is to the last text of its group") {
  CHECK(answer("^(a|b)*\\1$", "abb") == "yes");
  CHECK(answer("^(a|b)*\\1$", "aba") == "no");
  CHECK(answer("^(a)?b\\1$", "b") == "no");
  CHECK(answer("^(a*)*b\\1*$", "b") == "yes");
  CHECK(answer("^(.)(.).?\\2\\1$", "radar") == "yes");
  CHECK(answer("^(11+)\\1+$", repeated("1", 91)) == "yes");
  CHECK(answer("^(11+)\\1+$", repeated("1", 97)) == "no");
  CHECK(answer("^(a*)*(b)\\2$", repeated("a", 200) + "bc") == "no");
  CHECK(answer("^(a|aa|a*)*b\\1$", repeated("a", 60) + "bc") == "no");
  CHECK(is_bad("(a\\1)"));
  CHECK(is_bad("(a)\\2"));
}

TEST_CASE("the escapes of musl are known") {
  CHECK(answer(R"(^\d\D\t\n\x41\x{e9}\q$)", "1a\t\nAéq", true) == "yes");
  CHECK(answer(R"(\d)", "d") == "no");
}

TEST_CASE("a character is a byte, or in UTF-8 a sequence or a stray byte") {
  CHECK(answer("^.$", "é", true) == "yes");
  CHECK(answer("^..$", "é", false) == "yes");
  CHECK(answer("^[à-ï]+$", "éè", true) == "yes");
  CHECK(answer("\xa9", "é", true) == "no");
  CHECK(answer("^a.b$",
               "a\xff"
               "b",
               true) == "yes");
}

TEST_CASE("a long text takes linear time") {
  CHECK(answer("^(a|aa)*(a*)*b", repeated("a", 300000)) == "no");
  CHECK(answer("(a*)*\\1b", repeated("a", 100000)) == "no");
  CHECK(answer("^.{0,32767}$", repeated("a", 32767)) == "yes");
  CHECK(answer("^(a{255}){255}$", repeated("a", 65025)) == "yes");
}

TEST_CASE("what would take too much memory, stack or time is refused") {
  constexpr std::string_view kTooLarge = "the regular expression is too large";
  constexpr std::string_view kTooMuch = "the regular expression needs too much time or memory for this text";
  CHECK(answer("((a{255}){255}){255}", "a") == kTooLarge);
  CHECK(answer("(((){999}){999}){999}", "a") == kTooLarge);
  CHECK(answer("a{32768}", "a") == kTooLarge);
  CHECK(answer(repeated("a", 100001), "a") == kTooLarge);
  CHECK(answer("a" + repeated("*", 90000), "a") == kTooLarge);
  CHECK(answer(repeated("(", 100000), "a") != "no");
  CHECK(matches("(a*)(a*)(a*)b\\1\\2\\3$", repeated("a", 500) + "bc", false, 1000000).error().message() ==
        kTooMuch);
  CHECK(matches("(a?){5000}b", repeated("a", 5000), false, 1000000).error().message() == kTooMuch);
  CHECK(answer("^(.)*\\1$", repeated("a", 1000000)) == kTooMuch);
}

}  // namespace
}  // namespace simi::regex
