// Owned file descriptors and pipes. Every one is close-on-exec; failures throw std::system_error.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>

namespace simi::observer {

// Returns the result of a system call, or throws what errno says, prefixed with `what`.
int check(long result, const std::string& what);

class Fd {
 public:
  Fd() = default;
  explicit Fd(int number) : number_(number) {}
  Fd(Fd&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Fd() { close(); }

  [[nodiscard]] int get() const { return number_; }  // -1 when closed, which poll skips.
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  void close();

 private:
  int number_ = -1;
};

struct Pipe {
  Fd read_end;
  Fd write_end;
};

// Our end never blocks; the child's end is an ordinary one.
[[nodiscard]] Pipe pipe_from_child();
[[nodiscard]] Pipe pipe_to_child();

// The number of bytes read, 0 at the end of the file, or nothing if none are ready.
[[nodiscard]] std::optional<std::size_t> read_ready(const Fd& fd, std::span<char> buffer,
                                                    const char* what = "read");

}  // namespace simi::observer
