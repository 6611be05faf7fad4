#include "shell/base/text.h"

#include "shell/unit_tests/support.h"

namespace simi {
namespace {

TEST_CASE("a name is ASCII letters, digits and underscores, and starts with no digit") {
  CHECK(name_length("_a1=b") == 3);
  CHECK(name_length("aé") == 1);
  for (const char* text : {"", "1a", "a-b", "@", "[", "`", "{", "\xc1"}) CHECK_MESSAGE(!is_name(text), text);
}

TEST_CASE("take_until gives empty items, and the last without a separator") {
  std::string_view list = "a::b";
  CHECK(take_until(list, ':') == "a");
  CHECK(take_until(list, ':').empty());
  CHECK(take_until(list, ':') == "b");
  CHECK(list.empty());
}

TEST_CASE("single quotes in quoted text go inside double quotes, as in ash") {
  CHECK(quoted("") == "''");
  CHECK(quoted("a $b\n") == "'a $b\n'");
  CHECK(quoted("a''b") == R"('a'"''"'b')");
  CHECK(quoted("'") == R"(''"'")");
}

TEST_CASE("text goes unquoted only if the shell would take it literally") {
  CHECK(quoted_if_needed("/a-b.c:1") == "/a-b.c:1");
  for (const char* text : {"", "a b", "a=b", "~", "#", "*", "a;", "!"}) {
    CHECK(quoted_if_needed(text) == quoted(text));
  }
}

TEST_CASE("long text is cut short for a message") {
  CHECK(abbreviated("short") == "short");
  CHECK(abbreviated(std::string(5000, 'x')) == std::string(300, 'x') + "...");
}

TEST_CASE("an integer may have a sign and white space, and must fit 64 bits") {
  CHECK(parse_integer(" \t+012\n") == 12);
  CHECK(parse_integer("9223372036854775807") == INT64_MAX);
  CHECK(parse_integer("-9223372036854775808") == INT64_MIN);
  for (const char* text : {"", " ", "-", "- 1", "+-1", "1 2", "1x", "0x1", "9223372036854775808",
                           "-9223372036854775809", "18446744073709551617"}) {
    CHECK_MESSAGE(!parse_integer(text), text);
  }
}

TEST_CASE("a count is digits alone, and fits an int") {
  CHECK(parse_count("007") == 7);
  CHECK(parse_count("2147483647") == INT32_MAX);
  for (const char* text : {"", "+1", "-0", " 1", "1 ", "1x1", "2147483648"}) {
    CHECK_MESSAGE(!parse_count(text), text);
  }
}

TEST_CASE("Decimal writes any 64-bit number") {
  for (const int64_t number : {INT64_MIN, int64_t{-10}, int64_t{0}, int64_t{9}, int64_t{100}, INT64_MAX}) {
    CHECK(std::string_view(Decimal(number)) == std::to_string(number));
  }
}

}  // namespace
}  // namespace simi
