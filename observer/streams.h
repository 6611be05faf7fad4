// The pipes on a child's standard streams, moved along without ever blocking.
#pragma once

#include <poll.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "observer/fd.h"

namespace simi::observer {

inline constexpr std::size_t kOutputLimit = 1 << 20;

struct Output {
  std::string bytes;        // The first bytes, up to the limit.
  std::uint64_t total = 0;  // All that were read.

  [[nodiscard]] bool truncated() const { return total > bytes.size(); }
};

// Collects one output of a child, and may pass it on as well.
class OutputPipe {
 public:
  OutputPipe() = default;  // No pipe: ended from the start.
  // With `forward_to`, SIGPIPE must be ignored. A slow reader there slows the child, not us.
  explicit OutputPipe(std::size_t limit, int forward_to = -1);
  // Collects from a descriptor that never blocks, in place of a pipe.
  OutputPipe(Fd source, std::size_t limit) : pipe_{std::move(source), Fd()}, limit_(limit) {}

  [[nodiscard]] int child_end() const { return pipe_.write_end.get(); }
  [[nodiscard]] int our_end() const { return pipe_.read_end.get(); }
  void close_child_end() { pipe_.write_end.close(); }

  // Moves a bounded amount, so that endless output cannot starve a deadline.
  void pump();
  [[nodiscard]] pollfd interest() const;
  [[nodiscard]] bool ended() const { return !pipe_.read_end.is_open(); }
  [[nodiscard]] Output& output() { return output_; }
  [[nodiscard]] const Output& output() const { return output_; }

 private:
  void forward();

  Pipe pipe_;
  std::size_t limit_ = 0;
  int forward_to_ = -1;
  std::string unforwarded_;
  Output output_;
};

// Feeds a text to a child, then an end of file.
class InputPipe {
 public:
  InputPipe() = default;
  explicit InputPipe(std::string_view text) : pipe_(pipe_to_child()), unsent_(text) { pump(); }

  // We keep this end open too, so that a child that stops reading cannot raise SIGPIPE here.
  [[nodiscard]] int child_end() const { return pipe_.read_end.get(); }

  void pump();
  [[nodiscard]] pollfd interest() const { return {pipe_.write_end.get(), POLLOUT, 0}; }

 private:
  Pipe pipe_;
  std::string_view unsent_;
};

}  // namespace simi::observer
