#include <doctest/doctest.h>

#include <set>
#include <stdexcept>

#include "difftest/generate/grammar.h"
#include "difftest/generate/optional_features.h"
#include "difftest/generate/program.h"
#include "difftest/generate/quoting.h"
#include "difftest/generate/torture.h"
#include "shell/syntax/script.h"

namespace simi::difftest {
namespace {

using Texts = std::set<std::string>;

Texts language_of(const std::string& rules) {
  const Grammar grammar(rules);
  Texts texts;
  for (int seed = 0; seed < 200; ++seed) texts.insert(grammar.derive("start", seed));
  return texts;
}

std::vector<std::string> all_features() {
  std::vector<std::string> names;
  for (const OptionalFeature& feature : kOptionalFeatures) names.emplace_back(feature.name);
  for (const OptionalFeature& rule : kBrokenRules) names.emplace_back(rule.name);
  return names;
}

TEST_CASE("a binding repeats its text, and a plain reference does not") {
  CHECK(language_of("start: «x=l»«x»\nl: a b") == Texts{"aa", "bb"});
  CHECK(language_of("start: «l»«l»\nl: a b") == Texts{"aa", "ab", "ba", "bb"});
}

TEST_CASE("flags reach all that a reference derives, and no further") {
  CHECK(language_of("start:\n 1 | «mid +f»«l»\nmid:\n 1 | «l»«l -f»\nl:\n 1 f | y\n 1 !f | n") ==
        Texts{"ynn"});
}

TEST_CASE("a number is the same within an alternative and new in the next") {
  CHECK(language_of("start: «n»,«n»\nn: «#»«#»") == Texts{"11,22"});
}

TEST_CASE("recursion ends however heavy its weight") {
  CHECK(language_of("start:\n 1000 deep | («start»)\n 1 | x").contains("((((x))))"));
}

TEST_CASE("a reference can be quoted") {
  CHECK(language_of("start:\n 1 | «l single»¶«l double»\nl: $'") == Texts{"'$'\\'''\n\"\\$'\""});
}

TEST_CASE("a malformed grammar is refused") {
  for (const char* rules :
       {"start: «missing»", "start: «start", "start:\n x | a", "start", "s:\n 1 | «s odd»"}) {
    CHECK_THROWS_AS(Grammar{rules}, std::invalid_argument);
  }
}

TEST_CASE("each way of quoting gives the text back through the parser") {
  std::string text;
  for (int byte = 1; byte < 256; ++byte) text += static_cast<char>(byte);
  for (auto quote : {single_quoted, double_quoted, dollar_quoted, backslash_quoted}) {
    const Script script(": " + quote(text));
    REQUIRE(script.commands().size() == 1);
    CHECK(constant_text(script.commands()[0]->as<SimpleCommand>().words()[1]) == text);
  }
}

TEST_CASE("programs depend on their seed alone, differ, and parse") {
  using Generator = std::string (*)(std::uint64_t);
  for (const Generator generate : std::initializer_list<Generator>{
           generate_program, generate_process_program,
           [](std::uint64_t seed) { return generate_posix_program(seed, all_features()); },
           [](std::uint64_t seed) {
             return generate_posix_program(seed, {"checks", "ash"});
           }}) {
    Texts programs;
    for (int seed = 0; seed < 300; ++seed) {
      CAPTURE(seed);
      const std::string program = generate(seed);
      CHECK(programs.insert(program).second);
      CHECK_FALSE(Script(program).error());
    }
    CHECK(programs.contains(generate(7)));
  }
}

TEST_CASE("an optional feature is used only if it is named") {
  std::string with;
  std::string without;
  for (int seed = 0; seed < 200; ++seed) {
    with += generate_posix_program(seed, all_features());
    without += generate_posix_program(seed, {});
  }
  for (const char* use : {"$'\\x4", "pipefail", ";&", "local ", "LINENO"}) {
    CAPTURE(use);
    CHECK(with.find(use) != std::string::npos);
    CHECK(without.find(use) == std::string::npos);
  }
}

TEST_CASE("there are several hundred torture cases, all different") {
  Texts names;
  Texts scripts;
  for (const TortureCase& torture : torture_cases()) {
    CHECK(names.insert(torture.name).second);
    CHECK(scripts.insert(torture.script).second);
  }
  CHECK(names.size() > 500);
}

}  // namespace
}  // namespace simi::difftest
