#include "shell/sys/private_fd.h"

#include <fcntl.h>

#include <cerrno>

#include "shell/sys/readable_text.h"
#include "shell/unit_tests/support.h"

namespace simi::sys {
namespace {

bool closes_on_exec(int fd) { return ::fcntl(fd, F_GETFD) == FD_CLOEXEC; }

TEST_CASE("a private descriptor is 10 or above, closes on exec, and closes with its owner") {
  int number = -1;
  {
    PrivateFd held;
    REQUIRE(held.copy_from(2));
    number = held.get();
    CHECK(number >= 10);
    CHECK(closes_on_exec(number));
    CHECK(PrivateFd::is_private(number));
  }
  CHECK_FALSE(is_open(number));
  CHECK_FALSE(PrivateFd::is_private(number));
}

TEST_CASE("a private descriptor moves when its number is wanted, and is still the same file") {
  PrivateFd held;
  const Result<Fd> source = make_readable("text");
  REQUIRE(held.copy_from(source->get()));
  const int wanted = held.get();
  REQUIRE(PrivateFd::vacate(wanted));
  CHECK_FALSE(is_open(wanted));
  CHECK_FALSE(PrivateFd::is_private(wanted));
  CHECK(closes_on_exec(held.get()));
  Buffer text;
  REQUIRE(read_to_end(held.get(), text));
  CHECK(text.view() == "text");
}

TEST_CASE("a descriptor that is released is no longer private, and is not vacated") {
  PrivateFd held[3];
  for (PrivateFd& fd : held) REQUIRE(fd.copy_from(2));
  const Fd released(held[1].release());
  REQUIRE(PrivateFd::vacate(released.get()));
  CHECK(is_open(released.get()));
  CHECK(PrivateFd::is_private(held[0].get()));
  CHECK(PrivateFd::is_private(held[2].get()));
}

TEST_CASE("a subshell closes only the private descriptors that are older than it") {
  PrivateFd older;
  PrivateFd newer;
  REQUIRE(older.copy_from(2));
  const int number = older.get();
  const uint64_t start = PrivateFd::now();
  REQUIRE(newer.copy_from(2));
  PrivateFd::close_older_than(start);
  CHECK(older.get() == -1);
  CHECK_FALSE(is_open(number));
  CHECK(is_open(newer.get()));
}

TEST_CASE("a closed descriptor cannot be copied") {
  PrivateFd held;
  CHECK(held.copy_from(999).error().code() == EBADF);
  CHECK(held.get() == -1);
}

}  // namespace
}  // namespace simi::sys
