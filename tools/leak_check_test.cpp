#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

char* volatile last_block;

int status_of_child_that_allocates(int blocks) {
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    for (int made = 0; made < blocks; ++made) last_block = new char[100];
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

TEST_CASE("memory that is still in use at _exit is no leak") {
  CHECK(status_of_child_that_allocates(1) == 0);
}

#ifdef __SANITIZE_ADDRESS__
TEST_CASE("lost memory fails a child that ends with _exit") {
  CHECK(status_of_child_that_allocates(100) != 0);
}
#endif

}  // namespace
