#include "shell/pattern/pattern.h"

#include <fnmatch.h>

#include <vector>

#include "shell/unit_tests/pattern_oracle.h"
#include "shell/unit_tests/support.h"

namespace simi {
namespace {

using testing::Dice;
using testing::repeated;

constexpr int kRounds = 20000;

bool matches(std::string_view pattern, std::string_view text, bool utf8 = false) {
  Arena arena;
  return Pattern::compile(arena, {pattern, nullptr}, utf8)->matches(text);
}

// `quoting` has a `q` under each quoted byte of the pattern.
bool matches_quoted(std::string_view pattern, std::string_view quoting, std::string_view text) {
  std::vector<Mask> mask;
  for (const char c : quoting) mask.push_back(c == 'q' ? kQuoted : kUnquoted);
  Arena arena;
  return Pattern::compile(arena, {pattern, mask.data()}, false)->matches(text);
}

// Only what POSIX defines: brackets are closed, classes are known, and a hyphen is a range or is last.
std::string random_pattern(Dice& dice) {
  constexpr std::string_view kOutside[] = {"a", "a", "b",   "1",   "-",    "]",   "*",
                                           "*", "?", "\\*", "\\[", "\\\\", "\xe9"};
  constexpr std::string_view kOpenings[] = {"[a", "[!b", "[^a", "[]", "[!]", "[[", "[--1", "[\\!"};
  constexpr std::string_view kInside[] = {
      "b",         "*",         "!",         "a-b",       "0-z",       "b-a",        "\\]",       "\\\\",
      "\\-",       "[.-.]",     "[.a.]-z",   "[=b=]",     "\xe0-\xef", "[:alnum:]",  "[:alpha:]", "[:blank:]",
      "[:cntrl:]", "[:digit:]", "[:lower:]", "[:punct:]", "[:space:]", "[:xdigit:]", "[:upper:]"};
  std::string pattern;
  for (size_t count = dice.below(6); count > 0; --count) {
    if (dice.below(4) > 0) {
      pattern += dice.pick(kOutside);
    } else {
      pattern += dice.pick(kOpenings);
      pattern += dice.text(kInside, 2);
      pattern += dice.below(6) == 0 ? "-]" : "]";
    }
  }
  return pattern;
}

TEST_CASE("a pattern matches what glibc's fnmatch says it does") {
  constexpr std::string_view kText[] = {"a", "a", "a", "b",  "b", "1", "-",
                                        "]", "[", "*", "\\", "Z", " ", "\xe9"};
  set_library_encoding(false);
  Dice dice(1);
  int matched = 0;
  for (int round = 0; round < kRounds; ++round) {
    const std::string pattern = random_pattern(dice);
    // glibc drops a collating symbol that comes just before a final hyphen.
    if (pattern.find(".]-]") != std::string::npos) continue;
    for (int i = 0; i < 8; ++i) {
      const std::string text = dice.text(kText, 5);
      const bool expected = fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
      if (matches(pattern, text) != expected) FAIL(pattern, " on ", text, " should give ", expected);
      matched += expected;
    }
  }
  CHECK(matched > kRounds / 4);
}

TEST_CASE("a UTF-8 character acts as the single byte that is put in its place") {
  // In the order of their values, so that ranges agree. The last is a byte that is no character.
  constexpr std::string_view kWide[] = {"é", "€", "😀", "\xff"};
  const auto widened = [&](std::string_view narrow) {
    std::string text;
    for (const char& c : narrow) text += c >= 'w' ? kWide[c - 'w'] : std::string_view(&c, 1);
    return text;
  };
  constexpr std::string_view kPattern[] = {"a", "w", "x",   "y",     "z",    "*",
                                           "*", "?", "\\x", "[w-y]", "[!x]", "[az]"};
  constexpr std::string_view kText[] = {"a", "w", "x", "y", "z"};
  Dice dice(2);
  for (int round = 0; round < kRounds; ++round) {
    const std::string pattern = dice.text(kPattern, 4);
    const std::string text = dice.text(kText, 4);
    const bool expected = fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
    if (matches(widened(pattern), widened(text), true) != expected) FAIL(pattern, " on ", text);
  }
}

TEST_CASE("prefixes, suffixes and searches are those that brute force finds") {
  constexpr std::string_view kPattern[] = {"a", "a", "b", "*", "*", "*", "?", "[!a]", "é", "\xa9", "[é-€]"};
  constexpr std::string_view kText[] = {"a", "a", "a", "b", "b", "é", "€", "\xc3", "\xa9"};
  Dice dice(3);
  for (int round = 0; round < kRounds; ++round) {
    const std::string pattern = dice.text(kPattern, 6);
    const std::string text = dice.text(kText, 8);
    const bool utf8 = round % 2 == 1;
    Arena arena;
    const auto wrong = testing::wrong_operation(*Pattern::compile(arena, {pattern, nullptr}, utf8), text);
    if (!wrong.empty()) FAIL(wrong, " of ", pattern, " in ", text, " with utf8 ", utf8);
  }
}

TEST_CASE("each class holds the ASCII characters that the C library puts in it") {
  for (const char* name : {"alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
                           "space", "upper", "xdigit"}) {
    const std::string pattern = join({"[[:", name, ":]]"});
    for (int c = 1; c < 128; ++c) {
      const std::string text(1, static_cast<char>(c));
      if (matches(pattern, text) != (fnmatch(pattern.c_str(), text.c_str(), 0) == 0)) FAIL(name, " on ", c);
    }
  }
}

TEST_CASE("classes reach beyond ASCII in UTF-8 alone") {
  CHECK(matches("[[:lower:]]", "é", true));
  CHECK_FALSE(matches("[[:upper:]]", "é", true));
  CHECK_FALSE(matches("[[:alpha:]]", "\xe9", true));
  CHECK_FALSE(matches("[[:alpha:]]", "\xe9", false));
}

TEST_CASE("an unknown class has no members") {
  CHECK_FALSE(matches("[[:nope:]]", "n"));
  CHECK(matches("[[:nope:]a]", "a"));
}

TEST_CASE("quoted characters are literal, inside brackets too") {
  CHECK(matches_quoted("a*", ".q", "a*"));
  CHECK_FALSE(matches_quoted("a*", ".q", "ab"));
  CHECK(matches_quoted("\\*", "q.", "\\x"));
  CHECK(matches_quoted("[a]", "q..", "[a]"));
  CHECK(matches_quoted("[a]", "..q", "[a]"));
  CHECK(matches_quoted("[a]b]", "..q..", "]"));
  CHECK(matches_quoted("[!a]", ".q..", "!"));
  CHECK(matches_quoted("[a-c]", "..q..", "-"));
  CHECK_FALSE(matches_quoted("[a-c]", "..q..", "b"));
  CHECK(matches_quoted("[a-c]", ".q.q.", "b"));
}

TEST_CASE("an unclosed bracket and a final backslash stand for themselves") {
  CHECK(matches("[a*", "[abc"));
  CHECK(matches("[]", "[]"));
  CHECK(matches("[!]", "[!]"));
  CHECK(matches("[a-", "[a-"));
  CHECK(matches("a\\", "a\\"));
}

TEST_CASE("a bracket may begin inside one that is never closed") {
  CHECK(matches("[[:alpha:]", "[p"));
  CHECK(matches("[x" + repeated("y", 100) + "[:digit:]", "[x" + repeated("y", 100) + "g"));
}

// Either would outlast the test's time limit if the matcher went back over the text.
TEST_CASE("many stars and many unclosed brackets take no more than a pass each") {
  CHECK_FALSE(matches(repeated("*a", 200) + "*b*", repeated("a", 100000)));
  const std::string brackets = "]" + repeated("[", 300000);
  CHECK(matches(brackets, brackets));
}

TEST_CASE("a pattern tells pathname expansion whether it is literal and may match a hidden name") {
  Arena arena;
  const auto compile = [&](std::string_view text) { return Pattern::compile(arena, {text, nullptr}, false); };
  CHECK(compile("a[b]")->has_wildcard());
  CHECK_FALSE(compile("a\\*[")->has_wildcard());
  CHECK(compile("\\.*")->starts_with_period());
  CHECK_FALSE(compile("[.]*")->starts_with_period());
  CHECK_FALSE(compile("*.")->starts_with_period());
  CHECK(compile("")->is_empty());
  CHECK_FALSE(compile("*")->is_empty());
}

}  // namespace
}  // namespace simi
