#include "observer/streams.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

namespace simi::observer {

OutputPipe::OutputPipe(std::size_t limit, int forward_to)
    : pipe_(pipe_from_child()), limit_(limit), forward_to_(forward_to) {}

void OutputPipe::pump() {
  forward();
  if (ended() || !unforwarded_.empty()) return;
  char buffer[65536];
  const std::optional<std::size_t> count = read_ready(pipe_.read_end, buffer);
  if (!count) return;
  if (*count == 0) return pipe_.read_end.close();
  output_.bytes.append(buffer, std::min(*count, limit_ - output_.bytes.size()));
  output_.total += *count;
  if (forward_to_ >= 0) unforwarded_.assign(buffer, *count);
}

// The destination is shared with other processes, so it cannot be made non-blocking. A pipe that polls as
// writable takes PIPE_BUF bytes without blocking.
void OutputPipe::forward() {
  for (pollfd room = interest(); !unforwarded_.empty() && poll(&room, 1, 0) > 0;) {
    const ssize_t count =
        write(forward_to_, unforwarded_.data(), std::min<std::size_t>(unforwarded_.size(), PIPE_BUF));
    if (count < 0 && errno == EAGAIN) return;
    if (count < 0 && errno == EPIPE) {
      // The child learns of it as it would have without us.
      unforwarded_.clear();
      return pipe_.read_end.close();
    }
    unforwarded_.erase(0, check(count, "cannot pass the output on"));
  }
}

pollfd OutputPipe::interest() const {
  return unforwarded_.empty() ? pollfd{our_end(), POLLIN, 0} : pollfd{forward_to_, POLLOUT, 0};
}

void InputPipe::pump() {
  if (!unsent_.empty()) {
    const ssize_t count = write(pipe_.write_end.get(), unsent_.data(), unsent_.size());
    if (count < 0 && errno == EAGAIN) return;
    unsent_.remove_prefix(check(count, "cannot write to the child"));
  }
  if (unsent_.empty()) pipe_.write_end.close();
}

}  // namespace simi::observer
