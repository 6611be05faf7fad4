#include "shell/exec/channel.h"

namespace simi {

void Channel::clear() {
  text.clear();
  taken = 0;
  pipe.reset();
  reserve_.reset();
}

bool Channel::has_room_for(size_t size, bool is_one_write) {
  if (text.size() + size <= sys::kPipeCapacity) return true;
  // A write that does not fit into a pipe's last page begins a new one. So a series of writes may take twice
  // its size, and pouring them in as one would leave the pipe with more room than it would have had.
  return text.empty() && (is_one_write ? size : 2 * size) <= reserve_pipe();
}

size_t Channel::reserve_pipe() {
  if (reserve_) return reserve_->capacity;
  Result<sys::Pipe> ends = sys::make_pipe(true);
  if (!ends) return 0;
  reserve_ = std::make_unique<Reserve>();
  reserve_->capacity = sys::pipe_capacity(ends->writer.get()).value_or(0);
  reserve_->reader.adopt(std::move(ends->reader));
  reserve_->writer.adopt(std::move(ends->writer));
  return reserve_->capacity;
}

Result<sys::Pipe> Channel::pour() {
  Result<sys::Pipe> ends =
      reserve_ ? sys::Pipe{sys::Fd(reserve_->reader.release()), sys::Fd(reserve_->writer.release())}
               : sys::make_pipe(true);
  SIMI_TRY(ends);
  const Result<> written = sys::write_all(ends->writer.get(), unread());
  clear();
  if (!written) return error("cannot write to a pipe", written.error());
  return ends;
}

}  // namespace simi
