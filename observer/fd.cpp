#include "observer/fd.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace simi::observer {
namespace {

Pipe make_pipe(int nonblocking_end) {
  int ends[2];
  check(pipe2(ends, O_CLOEXEC), "pipe");
  Pipe pipe{Fd(ends[0]), Fd(ends[1])};
  check(fcntl(ends[nonblocking_end], F_SETFL, O_NONBLOCK), "fcntl");
  return pipe;
}

}  // namespace

int check(long result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return static_cast<int>(result);
}

void Fd::close() {
  if (is_open()) ::close(std::exchange(number_, -1));
}

Pipe pipe_from_child() { return make_pipe(0); }

Pipe pipe_to_child() { return make_pipe(1); }

std::optional<std::size_t> read_ready(const Fd& fd, std::span<char> buffer, const char* what) {
  const ssize_t count = read(fd.get(), buffer.data(), buffer.size());
  if (count < 0 && errno == EAGAIN) return std::nullopt;
  return check(count, what);
}

}  // namespace simi::observer
