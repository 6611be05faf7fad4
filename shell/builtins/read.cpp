#include <termios.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/subshell.h"
#include "shell/expand/field_splitting.h"
#include "shell/sys/process.h"
#include "shell/sys/record_reader.h"

namespace simi::builtins {
namespace {

struct Request {
  int fd = 0;
  char delimiter = '\n';
  bool is_raw = false;
  size_t limit = SIZE_MAX;
  int64_t timeout = -1;  // In microseconds.
};

enum class Ending { kComplete, kEndOfFile, kTimeout };

// For the length of one `read`, turns off a terminal's echo, its line buffering or both.
class TerminalMode : Pinned {
 public:
  TerminalMode(int fd, bool hides, bool is_immediate) : fd_(fd) {
    is_changed_ = (hides || is_immediate) && ::tcgetattr(fd, &saved_) == 0;
    if (!is_changed_) return;
    termios modes = saved_;
    if (hides) modes.c_lflag &= ~(ECHO | ECHOK | ECHONL);
    if (is_immediate) {
      modes.c_lflag &= ~ICANON;
      modes.c_cc[VMIN] = 1;
      modes.c_cc[VTIME] = 0;
    }
    ::tcsetattr(fd, TCSANOW, &modes);
  }
  ~TerminalMode() {
    if (is_changed_) ::tcsetattr(fd_, TCSANOW, &saved_);
  }

 private:
  int fd_;
  bool is_changed_;
  termios saved_;
};

Result<int64_t> parse_timeout(std::string_view text) {
  std::string_view fraction = text;
  const std::string_view whole = take_until(fraction, '.');
  const std::optional<int> seconds = whole.empty() && !fraction.empty() ? 0 : parse_count(whole);
  const std::optional<int> microseconds = parse_count(join({fraction, "000000"}).substr(0, 6));
  if (!seconds || !microseconds) return error(text, "invalid timeout");
  return int64_t{*seconds} * 1000000 + *microseconds;
}

Result<> parse_request(const CommandLine& line, Request& request) {
  request.is_raw = line.has('r');
  if (line.has('d')) request.delimiter = *line.value('d').data();
  if (line.has('u')) {
    const Result<int> fd = parse_count_operand(line.value('u'));
    SIMI_TRY(fd);
    if (sys::PrivateFd::is_private(*fd)) return error(line.value('u'), Error{EBADF});
    request.fd = *fd;
  }
  if (line.has('n')) {
    const Result<int> count = parse_count_operand(line.value('n'));
    SIMI_TRY(count);
    if (*count > 0) request.limit = *count;
  }
  if (line.has('t')) {
    const Result<int64_t> timeout = parse_timeout(line.value('t'));
    SIMI_TRY(timeout);
    request.timeout = *timeout;
  }
  for (const std::string_view name : line.operands) {
    if (!is_name(name)) return error(name, "bad variable name");
  }
  return {};
}

bool ends_escaped(std::string_view text) {
  return (text.size() - (text.find_last_not_of('\\') + 1)) % 2 == 1;
}

// Reads through the first delimiter that is not escaped, and leaves that out.
Result<Ending> read_line(const Request& request, Buffer& text) {
  const int64_t deadline = request.timeout < 0 ? 0 : sys::steady_time() + request.timeout;
  while (text.size() < request.limit) {
    if (deadline != 0) {
      const int64_t left = (deadline - sys::steady_time() + 999) / 1000;
      const Result<bool> ready =
          sys::wait_until_readable(request.fd, static_cast<int>(std::clamp<int64_t>(left, 0, INT_MAX)));
      if (!ready && sys::first_pending_signal() == 0) continue;
      if (!ready || !*ready || left <= 0) return Ending::kTimeout;
    }
    const Result<bool> read = sys::read_record(request.fd, request.delimiter, text,
                                               deadline != 0 ? 1 : request.limit - text.size());
    if (!read && read.error().code != EINTR) return error("cannot read", read.error());
    if (!read && sys::first_pending_signal() == 0) continue;
    if (!read || !*read) return Ending::kEndOfFile;
    const std::string_view before = slice(text.view(), 0, text.size() - 1);
    if (text.view().back() == request.delimiter && (request.is_raw || !ends_escaped(before))) {
      text.set_size(before.size());
      break;
    }
  }
  return Ending::kComplete;
}

// Drops NUL bytes and, unless `is_raw`, turns backslashes into the mask.
MaskedText unescape(Buffer& line, bool is_raw, Arena& arena) {
  const std::string_view text = line.view();
  if (!contains(text, '\0') && (is_raw || !contains(text, '\\'))) return {text, nullptr};
  Mask* const mask = arena.allocate_array<Mask>(text.size());
  size_t size = 0;
  bool is_escaped = false;
  for (const char c : text) {
    if (c == '\0') continue;
    const bool is_dropped = is_escaped ? c == '\n' : c == '\\' && !is_raw;
    line.data()[size] = c;
    mask[size] = is_escaped ? kQuoted : kSplittable;
    size += !is_dropped;
    is_escaped = is_dropped && !is_escaped;
  }
  return {slice(text, 0, size), mask};
}

Result<> assign_fields(Shell& shell, MaskedText line, Arguments names) {
  if (names.empty()) return shell.variables.assign("REPLY", line.text);
  // IFS may be among the names, so all the splitting comes first.
  Fields values(shell.scratch);
  FieldSplitter splitter(line, shell.separators, shell.utf8);
  while (values.size() + 1 < names.size()) values.push(splitter.has_next() ? splitter.next().text : "");
  values.push(splitter.rest().text);
  for (size_t i = 0; i < names.size(); ++i) {
    SIMI_TRY(shell.variables.assign(SymbolRef(shell.variables.names(), names[i]), values.all()[i]));
  }
  return {};
}

}  // namespace

BuiltinResult read(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "rsd:n:p:t:u:"));
  Request request;
  SIMI_TRY(parse_request(line, request));
  // A subshell that waits must be one that a signal can end.
  if (const Subshell* light = shell.light_subshell;
      light && (!light->may_wait() || light->lacks(request.fd) || sys::catches_any_signal())) {
    SIMI_TRY(shell.require_process());
  }
  if (request.timeout == 0) {
    const Result<bool> ready = sys::wait_until_readable(request.fd, 0);
    return Outcome(!ready || !*ready);
  }
  const TerminalMode mode(request.fd, line.has('s'), request.limit != SIZE_MAX || request.delimiter != '\n');
  if (line.has('p') && sys::is_terminal(request.fd)) (void)sys::write_all(2, line.value('p'));
  Buffer text;
  const Result<Ending> ending = read_line(request, text);
  SIMI_TRY(ending);
  if (*ending != Ending::kTimeout) {
    SIMI_TRY(assign_fields(shell, unescape(text, request.is_raw, shell.scratch), line.operands));
  }
  return Outcome(*ending != Ending::kComplete);
}

}  // namespace simi::builtins
