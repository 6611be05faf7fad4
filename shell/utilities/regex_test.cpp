#include "shell/utilities/regex.h"

#include <regex.h>

#include "shell/base/text.h"
#include "shell/base/utf8.h"
#include "shell/unit_tests/support.h"

namespace simi::utilities {
namespace {

using testing::Dice;
using testing::repeated;

constexpr RegexDialect kExtended{.is_extended = true, .has_plain_locale = true};

std::string random_expression(Dice& dice, int depth, bool is_chain) {
  constexpr std::string_view kAtoms[] = {"a",   "a",    "b",    "B",    ".",     "\\.",    "[ab]",  "[^a]",
                                         "[!]", "[\\]", "[]a]", "[a^]", "[^]-]", "[^\n.]", "[^^!]", "[[b]"};
  constexpr std::string_view kRepeats[] = {"", "", "", "*", "*", "+", "?", "{2}", "{1,}", "{0,2}", "{2,3}"};
  std::string text = depth == 0 && dice.below(6) == 0 ? "^" : "";
  for (size_t count = 1 + dice.below(3); count > 0; --count) {
    const bool is_group = depth < 2 && dice.below(4) == 0;
    text += is_group ? join({"(", random_expression(dice, depth + 1, is_chain), ")"})
                     : std::string(dice.pick(kAtoms));
    if (!is_group || !is_chain) text += dice.pick(kRepeats);
  }
  if (depth == 0 && dice.below(6) == 0) text += '$';
  return is_chain || dice.below(3) > 0 ? text : join({text, "|", random_expression(dice, depth, false)});
}

// The offsets of every group, or "none".
std::string by_shell(Regex& regex, const std::string& text, size_t from) {
  Effort effort;
  RegexGroups groups;
  const Result<bool> found = regex.search(text, from, &groups, effort);
  if (!found || !*found) return found ? "none" : "refused";
  std::string spans;
  for (size_t i = 0; i <= (regex.facts().is_ambiguous ? 0 : regex.facts().groups) && i < groups.size(); ++i)
    spans += join({Decimal(groups[i].data() - text.data()), ":", groups[i], " "});
  return spans;
}

std::string by_library(const regex_t& regex, const std::string& text, size_t from, bool is_chain) {
  regmatch_t groups[std::tuple_size_v<RegexGroups>];
  if (regexec(&regex, &text[from], std::size(groups), groups, from > 0 ? REG_NOTBOL : 0) != 0) return "none";
  std::string spans;
  for (size_t i = 0; i <= (is_chain ? regex.re_nsub : 0) && i < std::size(groups); ++i) {
    const size_t begin = from + groups[i].rm_so;
    spans +=
        join({Decimal(static_cast<int64_t>(begin)), ":", slice(text, begin, from + groups[i].rm_eo), " "});
  }
  return spans;
}

std::string search(std::string_view source, const std::string& text, RegexDialect dialect = kExtended) {
  Regex regex;
  return regex.assign(source, dialect) ? by_shell(regex, text, 0) : "not accepted";
}

TEST_CASE("the match, and the groups of a chain, are those that glibc finds") {
  constexpr int kRounds = 3000;
  constexpr std::string_view kText[] = {"a", "a", "a", "b", "b", "A", "B", ".", "\\", "]", "!", "^", "-"};
  set_library_encoding(false);
  Dice dice(1);
  int matched = 0;
  for (int round = 0; round < kRounds; ++round) {
    const std::string source = random_expression(dice, 0, round % 3 > 0);
    RegexDialect dialect = kExtended;
    dialect.ignores_case = round % 4 == 0;
    Regex regex;
    if (!regex.assign(source, dialect)) FAIL(source, " is not accepted");
    regex_t oracle;
    REQUIRE(regcomp(&oracle, source.c_str(), REG_EXTENDED | (dialect.ignores_case ? REG_ICASE : 0)) == 0);
    for (int i = 0; i < 16; ++i) {
      const std::string text = dice.text(kText, 9);
      const size_t from = i % 4 == 0 ? dice.below(text.size() + 1) : 0;
      const std::string expected = by_library(oracle, text, from, !regex.facts().is_ambiguous);
      const std::string found = by_shell(regex, text, from);
      if (found != expected) FAIL(source, " on ", text, " from ", from, " gives ", found, ", not ", expected);
      matched += expected != "none";
    }
    regfree(&oracle);
  }
  CHECK(matched > kRounds * 4);
}

TEST_CASE("alternatives and repeated groups give the leftmost match, and of those the longest") {
  CHECK(search("$|^", "a") == "0: ");
  CHECK(search("^$|^a*", "b") == "0: ");
  CHECK(search("a|ab|abc|bcde", "xabcde") == "1:abc ");
  CHECK(search("b|abcd", "abcd") == "0:abcd ");
  CHECK(search("b|abcd", "abce") == "1:b ");
  CHECK(search(".{2}|a{2}a?(a)?", "baaa") == "0:ba ");
  CHECK(search("((b{2})+a+)?b+(a){1,}", "baba") == "0:ba ");
  CHECK(search("^((.{2})*a)?b{2}", "aabb") == "none");
  CHECK(search("(a|ab)(c|bcd)?(d*)*", "abcdd") == "0:abcdd ");
  CHECK(search("(ab){2,3}", "ab abababab") == "3:ababab ");
  CHECK(search("^b(^$)", "b") == "not accepted");
  CHECK(search("(^$)b", "b") == "not accepted");
  CHECK(search("(^|/)bin(/|$)", "/sbin/bin") == "5:/bin ");
}

TEST_CASE("a newline is an ordinary character to a chain") {
  CHECK(search("a.[^x]b", "a\n\nb") == "0:a\n\nb ");
  CHECK(search("^b.*", "a\nb") == "none");
  CHECK(search(".a$", "aa\nb") == "none");
}

TEST_CASE("a chain has ranges, classes and the forms of a basic expression") {
  constexpr RegexDialect kBasic{.has_plain_locale = true};
  CHECK(search(R"(\([a-c[:digit:]]\{2,\}\)$x^.\*)", "zab1$x^y*", kBasic) == "1:ab1$x^y* 1:ab1 ");
  CHECK(search("a$|*.", "ab", kBasic) == "not accepted");
  CHECK(search("[+--]+", "a+,-.") == "1:+,- ");
}

TEST_CASE("what programs may read differently is left to them") {
  for (const char* source :
       {"a|", "()",    "\\w", "(a)\\1", "a**",     "a{,2}", "a{0}",  "a{256}", "(a{40}){40}", "a^",
        "$a", "(^a)*", "a)",  "a}",     "[[.a.]]", "[:a:]", "[--a]", "[b-a]",  "a(",          "*a"}) {
    CHECK_MESSAGE(search(source, "a") == "not accepted", source);
  }
  CHECK(search("[^a]", "b", {.is_extended = true}) == "not accepted");
  CHECK(search("[a-z]", "b", {.ignores_case = true, .has_plain_locale = true}) == "not accepted");
}

TEST_CASE("a search that fails in a long run of characters is linear") {
  CHECK(search("[ab]*[cd]", repeated("ab", 20000)) == "none");
  CHECK(search("(a*)*(b|c)", repeated("a", 10000)) == "none");
  CHECK(search("a+[cd]", repeated("a", 20000) + "bac") == "20001:ac ");
}

TEST_CASE("a search that would take long is refused") {
  CHECK(search("a*a*a*a*a*a*a*a*[cd]", repeated("a", 200)) == "refused");
  CHECK(search("(a?){200}(b|c)", repeated("a", 10000)) == "refused");
  CHECK(search(repeated("a", 900) + "b", repeated("a", 3000000)) == "refused");
}

}  // namespace
}  // namespace simi::utilities
