#include <cerrno>
#include <csignal>

#include "shell/base/rare.h"
#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/own_process.h"
#include "shell/expand/field_splitting.h"

namespace simi::builtins {
namespace {

struct Request {
  int fd = 0;
  char delimiter = '\n';
  bool is_raw = false;
  size_t limit = SIZE_MAX;
  int64_t timeout = -1;  // In microseconds.
};

enum class Ending { kComplete, kEndOfFile, kTimeout, kInterrupted };

SIMI_RARE Result<int64_t> parse_timeout(std::string_view text) {
  std::string_view fraction = text;
  const std::string_view whole = take_until(fraction, '.');
  const std::optional<int> seconds = whole.empty() && !fraction.empty() ? 0 : parse_count(whole);
  const std::optional<int> microseconds = parse_count(join({fraction, "000000"}).substr(0, 6));
  if (!seconds || !microseconds) return error(text, "invalid timeout");
  return int64_t{*seconds} * 1000000 + *microseconds;
}

Result<> parse_request(const CommandLine& line, Request& request) {
  request.is_raw = line.has('r');
  if (line.has('d')) request.delimiter = *line.value('d').c_str();
  if (line.has('u')) {
    const Result<int> fd = parse_count_operand(line.value('u'));
    SIMI_TRY(fd);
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
Result<Ending> read_line(Call& call, const Request& request, Buffer& text) {
  const int64_t deadline = request.timeout < 0 ? 0 : Gateway::deadline_in(request.timeout);
  while (text.size() < request.limit) {
    const Result<bool> read =
        call.gateway.read_record(request.fd, request.delimiter, text, request.limit - text.size(), deadline);
    const int failure = read.error().code();
    if (failure == ETIMEDOUT) return Ending::kTimeout;
    if (failure == EINTR && deadline != 0) return Ending::kInterrupted;
    if (!read && failure != EINTR) return error("cannot read", read.error());
    if (!read.value_or(false)) return Ending::kEndOfFile;
    const std::string_view before = slice(text.view(), 0, text.size() - 1);
    if (text.view().back() != request.delimiter) continue;
    if (request.is_raw || !ends_escaped(before)) {
      text.set_size(before.size());
      break;
    }
    // XCU read: an interactive shell prompts for the line that continues this one.
    if (request.delimiter == '\n' && call.state.is_interactive() &&
        call.gateway.is_terminal(request.fd).value_or(false)) {
      (void)call.gateway.write(2, call.gateway.expand_prompt("PS2"));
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

Result<> assign_fields(Call& call, MaskedText line, Arguments names) {
  if (names.empty()) return call.state.variables.assign("REPLY", line.text);
  // IFS may be among the names, so all the splitting comes first.
  auto* const values = call.state.scratch.allocate_array<std::string_view>(names.size());
  FieldSplitter splitter(line, call.state.separators, call.state.utf8);
  for (size_t i = 0; i + 1 < names.size(); ++i) values[i] = splitter.has_next() ? splitter.next().text : "";
  values[names.size() - 1] = splitter.rest().text;
  for (size_t i = 0; i < names.size(); ++i) {
    SIMI_TRY(call.state.variables.assign(SymbolRef(call.state.variables.names(), names[i]), values[i]));
  }
  return {};
}

}  // namespace

BuiltinResult read(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "rsd:n:p:t:u:"));
  Request request;
  SIMI_TRY(parse_request(line, request));
  if (request.timeout == 0) {
    const Result<bool> ready = call.gateway.has_input(request.fd);
    SIMI_TRY(ready);
    return Outcome(!*ready);
  }
  const bool is_immediate = request.limit != SIZE_MAX || request.delimiter != '\n';
  sys::InputModes modes;
  if ((line.has('s') || line.has('p') || is_immediate) &&
      call.gateway.is_terminal(request.fd).value_or(false)) {
    const Result<OwnProcess*> process = call.gateway.process();
    SIMI_TRY(process);
    if (line.has('s') || is_immediate) {
      SIMI_TRY((*process)->change_input_modes(modes, request.fd, line.has('s'), is_immediate));
    }
    if (line.has('p')) (void)call.gateway.write(2, line.value('p'));
  }
  Buffer text;
  const Result<Ending> ending = read_line(call, request, text);
  SIMI_TRY(ending);
  if (*ending != Ending::kInterrupted) {
    SIMI_TRY(assign_fields(call, unescape(text, request.is_raw, call.state.scratch), line.operands));
  }
  return Outcome(*ending == Ending::kTimeout ? kStatusSignal + SIGALRM : *ending != Ending::kComplete);
}

}  // namespace simi::builtins
