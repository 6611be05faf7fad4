#include "shell/exec/channel.h"

namespace simi {

void Channel::clear() {
  text.clear();
  taken = 0;
  pipe.reset();
  reserve_.reset();
}

size_t Channel::reserve_pipe() {
  if (reserve_) return reserve_->room;
  Result<sys::Pipe> ends = sys::make_pipe(true);
  if (!ends) return 0;
  reserve_ = std::make_unique<Reserve>();
  // A write that does not fit into the last page begins a new one, so up to half of a pipe may go unused.
  reserve_->room = *sys::pipe_capacity(ends->writer.get()) / 2;
  reserve_->reader.adopt(std::move(ends->reader));
  reserve_->writer.adopt(std::move(ends->writer));
  return reserve_->room;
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
