#include "shell/interactive/history.h"

#include <doctest/doctest.h>

namespace simi::interactive {
namespace {

TEST_CASE("commands keep their numbers when older ones are forgotten") {
  History history;
  for (const char* command : {"a\n", " \n", "b", "b\n", "c"}) history.add(command);
  history.keep_newest(2);
  CHECK(history.first() == 2);
  CHECK(history.end() == 4);
  CHECK(history[2] == "b");
}

TEST_CASE("a stored command reads back the same") {
  History history;
  for (const char* command : {"a\n\n\tb\\\n c", "#simi-history 9", " \xff\r;"}) history.add(command);
  History loaded;
  REQUIRE(loaded.load(std::string(kHistoryHeader) + history.stored(1)));
  REQUIRE(loaded.end() == 4);
  for (long number = 1; number < 4; ++number) CHECK(loaded[number] == history[number]);
}

TEST_CASE("a byte-order mark, CRLF and a missing final newline make no difference") {
  History history;
  REQUIRE(history.load("\xef\xbb\xbf#simi-history 1\r\na\r\n\tb\r\nc"));
  CHECK(history.stored(1) == "a\n\tb\nc\n");
}

TEST_CASE("a newer file is refused whole") {
  History history;
  CHECK_FALSE(history.load("#simi-history 2\na\n"));
  CHECK(history.end() == 1);
}

}  // namespace
}  // namespace simi::interactive
