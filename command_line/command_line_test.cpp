#include "command_line/command_line.h"

#include <doctest/doctest.h>

namespace simi::command_line {
namespace {

// Each option that was applied as name<value>, then the operands in brackets; or the complaint.
std::string parsed(const std::vector<std::string>& words, bool ends_at_operand = false) {
  std::string log;
  Syntax syntax{.older_names = {"json", "jobs", "shard", "verbose"}, .ends_at_operand = ends_at_operand};
  const auto add = [&](const std::string& name, const char* argument) {
    syntax.options.push_back({name, argument, "", [&log, name](const std::string& value) {
                                if (value == "bad") throw std::runtime_error("it is bad");
                                log.append(name).append("<").append(value).append(">");
                              }});
  };
  for (const char* name : {"json", "jobs", "shard", "suites", "heap"}) add(name, "VALUE");
  for (const char* name : {"verbose", "vote", "strict", "verb"}) add(name, "");
  try {
    for (const std::string& operand : parse(words, syntax)) log += '[' + operand + ']';
  } catch (const UsageError& error) {
    return error.what();
  }
  return log;
}

TEST_CASE("options apply in order, each time, wherever they stand") {
  CHECK(parsed({"a", "--json", "1", "--verbose", "b", "--json=2", "--verbose"}) ==
        "json<1>verbose<>json<2>verbose<>[a][b]");
  CHECK(parsed({"--json", "x", "--", "--verbose", "--", "-"}) == "json<x>[--verbose][--][-]");
  CHECK(parsed({}).empty());
}

TEST_CASE("values and operands arrive as they were written") {
  for (const std::string value :
       {"", "-", "[a,b]", "[]", "{}", "%%", "++", "a=", "a b", "\"a\"", "=", "true"}) {
    CHECK(parsed({"--json", value}) == "json<" + value + ">");
    CHECK(parsed({"--json=" + value, "next"}) == "json<" + value + ">[next]");
    CHECK(parsed({value, "next"}) == "[" + value + "][next]");
  }
  for (const std::string value : {"--", "--verbose", "--jobs=", "-h"})
    CHECK(parsed({"--json", value, "--vote"}) == "json<" + value + ">vote<>");
}

TEST_CASE("a name can be shortened, and an older one keeps its short forms") {
  CHECK(parsed({"--js", "a", "--jo=b", "--su", "c", "--st", "--vo"}) ==
        "json<a>jobs<b>suites<c>strict<>vote<>");
  CHECK(parsed({"--s", "1/2", "--v", "--hea=1"}) == "shard<1/2>verbose<>heap<1>");
  CHECK(parsed({"--verb", "--verbo"}) == "verb<>verbose<>");
  CHECK(parsed({"--j=1"}) == "--j=1 is ambiguous: --json, --jobs");
}

TEST_CASE("a mistake is named") {
  CHECK(parsed({"a", "--nothing", "b"}) == "unknown option --nothing");
  CHECK(parsed({"-x"}) == "unknown option -x");
  CHECK(parsed({"-5"}) == "unknown option -5");
  CHECK(parsed({"--nothing", "--help"}) == "unknown option --nothing");
  CHECK(parsed({"a", "--json"}) == "--json needs a value");
  CHECK(parsed({"--json", "bad"}) == "--json: it is bad");
  for (const char* word : {"--vote=", "--vote=true", "--vote=false"})
    CHECK(parsed({word}) == "--vote takes no value");
}

TEST_CASE("the options of a command that follows are left to it") {
  CHECK(parsed({"--vote", "sh", "--json", "--", "-h", "--a="}, true) == "vote<>[sh][--json][--][-h][--a=]");
  CHECK(parsed({"--", "-x", "--vote", "--"}, true) == "[-x][--vote][--]");
  CHECK(parsed({"--nothing", "sh"}, true) == "unknown option --nothing");
}

}  // namespace
}  // namespace simi::command_line
