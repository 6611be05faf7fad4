#include "shell/sys/record_reader.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "shell/sys/readable_text.h"
#include "shell/unit_tests/support.h"

namespace simi::sys {
namespace {

Fd file_holding(std::string_view text) {
  Fd file(::memfd_create("test", 0));
  REQUIRE(::pwrite(file.get(), text.data(), text.size(), 0) == static_cast<ssize_t>(text.size()));
  return file;
}

Fd pipe_holding(std::string_view text) {
  REQUIRE(text.size() <= kPipeCapacity);
  Result<Fd> pipe = make_readable(text);
  REQUIRE(pipe);
  return std::move(*pipe);
}

// With "<end>" added if the input ended first.
std::string record(const Fd& fd, char delimiter = '\n', size_t limit = SIZE_MAX) {
  Buffer out;
  const Result<bool> is_whole = read_record(fd.get(), delimiter, out, limit);
  REQUIRE(is_whole);
  return std::string(out.view()) + (*is_whole ? "" : "<end>");
}

// As another process would read it.
std::string read_directly(const Fd& fd, size_t size) {
  std::string text(size, '\0');
  text.resize(::read(fd.get(), text.data(), size));
  return text;
}

TEST_CASE("a record ends at its delimiter, at the limit or with the input") {
  for (const auto holding : {file_holding, pipe_holding}) {
    const Fd fd = holding({"one\n\ntwo\0three\nlast", 19});
    CHECK(record(fd) == "one\n");
    CHECK(record(fd) == "\n");
    CHECK(record(fd, '\0') == std::string("two\0", 4));
    CHECK(record(fd, '\n', 2) == "th");
    CHECK(record(fd, '\n', 100) == "ree\n");
    CHECK(record(fd) == "last<end>");
    CHECK(record(fd) == "<end>");
  }
}

TEST_CASE("another reader of a file or pipe gets exactly what follows the record") {
  constexpr std::string_view kPieces[] = {"\n", "a", "bc", "a rather longer piece of text"};
  testing::Dice dice(1);
  for (int round = 0; round < 300; ++round) {
    const std::string text = dice.text(kPieces, 140);
    const bool is_file = round % 2 == 0;
    const Fd fd = is_file ? file_holding(text) : pipe_holding(text);
    for (std::string_view rest = text; rest.find('\n') != std::string_view::npos;) {
      const bool is_direct = dice.below(5) == 0;
      const size_t size = is_direct ? 1 + dice.below(8) : rest.find('\n') + 1;
      REQUIRE((is_direct ? read_directly(fd, size) : record(fd)) == rest.substr(0, size));
      rest.remove_prefix(std::min(size, rest.size()));
    }
  }
}

TEST_CASE("a record may be longer than any block") {
  const std::string line = testing::repeated("0123456789", 10000) + "\n";
  const Fd file = file_holding(line + "rest");
  CHECK(record(file) == line);
  CHECK(read_directly(file, 10) == "rest");
}

TEST_CASE("reading follows a file that is rewound or grows") {
  const Fd file = file_holding("a\nb\n");
  CHECK(record(file) == "a\n");
  ::lseek(file.get(), 0, SEEK_SET);
  CHECK(record(file) == "a\n");
  CHECK(record(file) == "b\n");
  CHECK(record(file) == "<end>");
  REQUIRE(::pwrite(file.get(), "c\n", 2, 4) == 2);
  CHECK(record(file) == "c\n");
}

TEST_CASE("what was read ahead is dropped when the descriptor's number is used again") {
  const Fd file = file_holding("a\nb\n");
  const Fd other = file_holding("c\nd\n");
  CHECK(record(file) == "a\n");
  ::lseek(other.get(), 2, SEEK_SET);
  REQUIRE(duplicate_onto(other.get(), file.get()));
  CHECK(record(file) == "d\n");
}

TEST_CASE("a descriptor that cannot be read gives the reason") {
  const Fd directory(::open("/", O_RDONLY));
  Buffer out;
  CHECK(read_record(directory.get(), '\n', out).error().code() == EISDIR);
}

}  // namespace
}  // namespace simi::sys
