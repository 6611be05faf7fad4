// The gateway's reading and writing.
#include <algorithm>
#include <cerrno>

#include "shell/base/text.h"
#include "shell/exec/recorder.h"
#include "shell/exec/subshell.h"
#include "shell/sys/process.h"
#include "shell/sys/record_reader.h"

namespace simi {

[[gnu::noinline]] void Gateway::report(Pieces message) {
  const bool has_line =
      shell_.line > 0 && !(shell_.options.interactive && shell_.source_name.data() == shell_.name.data());
  const std::string place = has_line ? join({": line ", Decimal(shell_.line)}) : std::string();
  const std::string text = visible(join({shell_.source_name, place, ": ", join(message), "\n"}));
  // Endless recursion must get its message without a process for each of thousands of levels.
  const Subshell* const light = shell_.light_subshell;
  const int fd = light && light->is_nested_deeply() ? shell_.deferred.find(2).fd() : -1;
  if (fd >= 0 && shell_.is_under_way() && text.size() <= sys::kPipeCapacity &&
      sys::takes_output_within(fd, 0)) {
    (void)sys::write_all(fd, text);
  } else {
    (void)write(2, text);
  }
}

Result<> Gateway::write_some(int fd, std::string_view& text) {
  if (shell_.light_subshell || shell_.is_abandoned()) [[unlikely]] {
    SIMI_TRY(begin_work(text.size()));
    if (const Stream stream = shell_.deferred.find(fd);
        shell_.light_subshell && stream.can_absorb(text.size(), true)) {
      stream.absorb(std::exchange(text, {}));
      return {};
    }
    SIMI_TRY(shell_.take_process());
  }
  if (recorder()) recorder()->before_transfer(fd, true);
  if (sys::first_pending_signal() == 0) return sys::write_some(fd, text);

  // A trap waits for the end of the command, unless the command would keep it waiting.
  if (const Result<bool> ready = sys::wait_until_writable(fd, 0); ready && !*ready) return run_traps();
  const std::string_view piece = text.substr(0, sys::kPipeCapacity);
  std::string_view unwritten = piece;
  SIMI_TRY(sys::write_some(fd, unwritten));
  text.remove_prefix(piece.size() - unwritten.size());
  return {};
}

Result<> Gateway::write(int fd, std::string_view text) {
  while (!text.empty()) SIMI_TRY(write_some(fd, text));
  return {};
}

Result<bool> Gateway::read_record(int fd, char delimiter, Buffer& out, size_t limit, int64_t deadline) {
  if (shell_.light_subshell || shell_.is_abandoned() || !shell_.deferred.empty()) {
    SIMI_TRY(shell_.is_under_way());
    if (shell_.deferred.find(fd).is_own_file()) SIMI_TRY(begin_work(Subshell::kBytesInPathLookup));
    const Stream stream = shell_.deferred.find(fd);
    if (Channel* const input = stream.input_in_memory()) {
      const std::string_view rest = input->unread().substr(0, limit);
      const size_t end = rest.find(delimiter);
      const std::string_view record = end == std::string_view::npos ? rest : slice(rest, 0, end + 1);
      out.append(record);
      input->taken += record.size();
      return end != std::string_view::npos || record.size() == limit;
    }
    if (shell_.light_subshell && stream.is_own_file() && deadline == 0 && !sys::any_signal_pending()) {
      // The rest of a long record is too much work without a process.
      const size_t most = std::min(limit, sys::kPipeCapacity);
      const Result<bool> read = sys::read_record(stream.fd(), delimiter, out, most);
      if (!read || !*read || most == limit || out.view().back() == delimiter) return read;
      limit -= most;
    }
    SIMI_TRY(shell_.take_process());
  }
  if (sys::PrivateFd::is_private(fd)) return Error{EBADF};
  if (recorder()) recorder()->before_transfer(fd, false);
  return sys::read_record(fd, delimiter, out, limit, deadline);
}

int64_t Gateway::deadline_in(int64_t microseconds) { return sys::steady_time() + microseconds; }

Result<bool> Gateway::has_input(int fd) {
  SIMI_TRY(shell_.take_process());
  if (sys::PrivateFd::is_private(fd)) return Error{EBADF};
  Result<bool> ready = sys::wait_until_readable(fd, 0);
  while (!ready && ready.error().code() == EINTR) ready = sys::wait_until_readable(fd, 0);
  return ready;
}

Result<bool> Gateway::is_terminal(int fd) {
  SIMI_TRY(shell_.is_under_way());
  const int real = shell_.deferred.find(fd).fd();
  return real >= 0 && sys::is_terminal(real);
}

Result<> Gateway::run_traps() {
  SIMI_TRY(shell_.take_process());
  Redirections* const redirections = shell_.command_redirections;
  const ScopedValue substitution_status(shell_.substitution_status, 0);
  if (redirections) redirections->exchange();
  const Outcome outcome = run_pending_traps(shell_, shell_.last_status);
  if (redirections) redirections->exchange();
  if (outcome.jumps()) shell_.abandon(Abandonment::kJump, outcome);
  return shell_.is_under_way();
}

}  // namespace simi
