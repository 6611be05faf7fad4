#include "shell/exec/output.h"

#include <algorithm>

#include "shell/exec/gateway.h"

namespace simi {

void Output::write(std::string_view piece) {
  if (text_.size() + piece.size() > kLargestWrite) [[unlikely]] {
    if (piece.size() > kLargestWrite) return send(piece);
    send({});
  }
  text_.append(piece);
}

[[gnu::noinline]] void Output::write(Pieces pieces) {
  for (const std::string_view piece : pieces) write(piece);
}

void Output::fill(char c, size_t count) {
  while (count > 0 && result_) {
    if (text_.size() >= kLargestWrite) send({});
    const size_t size = std::min(count, kLargestWrite - text_.size());
    text_.append(size, c);
    count -= size;
  }
}

// Writes what has gathered, and then `tail`.
[[gnu::noinline]] void Output::send(std::string_view tail) {
  for (std::string_view rest : {text_.view(), tail}) {
    // A trap's redirection may give the file another number between two writes.
    while (!rest.empty() && result_) result_ = gateway_.write_some(file_ ? file_->get() : 1, rest);
  }
  text_.clear();
}

}  // namespace simi
