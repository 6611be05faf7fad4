#include "shell/state/output.h"

#include "shell/sys/fd.h"

namespace simi {

[[gnu::noinline]] void Output::write(Pieces pieces) {
  for (const std::string_view piece : pieces) text.append(piece);
}

void Output::flush() {
  if (is_captured()) return;
  if (const Result<> written = sys::write_all(fd, pending()); !written) write_error = written.error().code;
  text.set_size(start);
}

}  // namespace simi
