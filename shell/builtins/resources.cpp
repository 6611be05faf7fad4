// Built-ins for the process's own settings and accounts: umask, ulimit and times.
#include "shell/base/file_mode.h"
#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/own_process.h"

namespace simi::builtins {
namespace {

std::optional<mode_t> parse_mask(CString text, mode_t mask, bool is_posix) {
  if (const std::optional<mode_t> octal = parse_octal_mode(text)) return octal;
  // In ash a clause that names no class, such as `=rx`, allows nothing that the old mask forbids.
  const std::optional<mode_t> allowed = apply_symbolic_mode(text, ~mask & 0777, is_posix ? 0 : mask);
  return allowed ? std::optional(~*allowed & 0777) : std::nullopt;
}

struct Limit {
  char letter;
  uint8_t resource;
  uint8_t unit_bits;
  const char* name;
};

constexpr Limit kLimits[] = {
    {'c', RLIMIT_CORE, 9, "core file size (blocks)"},
    {'d', RLIMIT_DATA, 10, "data seg size (kb)"},
    {'e', RLIMIT_NICE, 0, "scheduling priority"},
    {'f', RLIMIT_FSIZE, 9, "file size (blocks)"},
    {'i', RLIMIT_SIGPENDING, 0, "pending signals"},
    {'l', RLIMIT_MEMLOCK, 10, "max locked memory (kb)"},
    {'m', RLIMIT_RSS, 10, "max memory size (kb)"},
    {'n', RLIMIT_NOFILE, 0, "open files"},
    {'q', RLIMIT_MSGQUEUE, 0, "POSIX message queues (bytes)"},
    {'r', RLIMIT_RTPRIO, 0, "real-time priority"},
    {'s', RLIMIT_STACK, 10, "stack size (kb)"},
    {'t', RLIMIT_CPU, 0, "cpu time (seconds)"},
    {'u', RLIMIT_NPROC, 0, "max user processes"},
    {'v', RLIMIT_AS, 10, "virtual memory (kb)"},
    {'x', RLIMIT_LOCKS, 0, "file locks"},
};

const Limit* find_limit(char letter) {
  for (const Limit& limit : kLimits) {
    if (limit.letter == letter) return &limit;
  }
  return nullptr;
}

Result<> print_limit(Call& call, OwnProcess& process, const Limit& limit, bool is_hard, bool with_name) {
  constexpr size_t kNameWidth = 32;
  Result<sys::Limit> values = process.get_limit(limit.resource);
  if (!values) return error("cannot read the limit", values.error());
  const rlim_t value = is_hard ? values->rlim_max : values->rlim_cur;
  if (with_name) {
    std::string name(limit.name);
    name.resize(kNameWidth, ' ');
    call.output.write({name, "(-", {&limit.letter, 1}, ") "});
  }
  const Decimal number(static_cast<int64_t>(value >> limit.unit_bits));
  call.output.write({value == RLIM_INFINITY ? "unlimited" : std::string_view(number), "\n"});
  return {};
}

Result<> set_limit(OwnProcess& process, const Limit& limit, std::string_view text, bool soft, bool hard) {
  rlim_t value = RLIM_INFINITY;
  if (text != "unlimited") {
    const int64_t number = parse_integer(text).value_or(-1);
    if (number < 0 || static_cast<rlim_t>(number) > RLIM_INFINITY >> limit.unit_bits) {
      return error(text, "invalid number");
    }
    value = static_cast<rlim_t>(number) << limit.unit_bits;
  }
  Result<sys::Limit> values = process.get_limit(limit.resource);
  if (values && (soft || !hard)) values->rlim_cur = value;
  if (values && (hard || !soft)) values->rlim_max = value;
  const Result<> done = values ? process.set_limit(limit.resource, *values) : values.error();
  return done ? done : error("cannot set the limit", done.error());
}

std::string minutes_and_seconds(int64_t microseconds) {
  const int64_t seconds = microseconds / 1000000;
  return join({Decimal(seconds / 60), "m", Decimal(seconds % 60), ".",
               drop(Decimal(microseconds % 1000000 / 1000 + 1000), 1), "s"});
}

}  // namespace

BuiltinResult umask(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "S"));
  const Result<OwnProcess*> process = call.gateway.process();
  SIMI_TRY(process);
  const mode_t mask = (*process)->set_mode_mask(0);
  (*process)->set_mode_mask(mask);
  if (!line.operands.empty()) {
    const std::optional<mode_t> wanted = parse_mask(line.operands[0], mask, call.state.options.posix);
    if (!wanted) return error(line.operands[0], "illegal mode");
    (*process)->set_mode_mask(*wanted);
    return kSuccess;
  }
  std::string text = line.has('S') ? "" : "0";
  for (int index = 2; index >= 0; --index) {
    const mode_t digit = mask >> 3 * index & 7;
    text += line.has('S') ? join({kModeClasses.substr(index, 1), "=", digit & 4 ? "" : "r",
                                  digit & 2 ? "" : "w", digit & 1 ? "" : "x", index ? "," : ""})
                          : join({Decimal(digit)});
  }
  call.output.write({text, "\n"});
  return kSuccess;
}

// As in ash, several limits can be given at once, each with or without a value: `ulimit -c 0 -n 1024`.
BuiltinResult ulimit(Call& call, Arguments arguments) {
  std::string letters;
  for (const std::string_view word : arguments.subspan(1)) {
    if (word.starts_with('-') && word != "--") letters += drop(word, 1);
  }
  size_t count = 0;
  for (const char letter : letters) {
    count += find_limit(letter) != nullptr;
    if (!find_limit(letter) && !contains("HSa", letter)) {
      return call.complain(error({"illegal option -", {&letter, 1}}));
    }
  }
  const Result<OwnProcess*> process = call.gateway.process();
  SIMI_TRY(process);
  const bool soft = contains(letters, 'S');
  const bool hard = contains(letters, 'H');
  if (contains(letters, 'a')) {
    for (const Limit& limit : kLimits) SIMI_TRY(print_limit(call, **process, limit, hard && !soft, true));
    return kSuccess;
  }
  const Limit* waiting = count == 0 ? find_limit('f') : nullptr;  // Named, and neither set nor printed yet.
  for (const std::string_view word : arguments.subspan(1)) {
    if (!word.starts_with('-')) {
      const Result<> done =
          waiting ? set_limit(**process, *waiting, word, soft, hard) : error(word, "too many arguments");
      if (!done) return call.complain(done.error());
      waiting = nullptr;
      continue;
    }
    for (const char letter : word) {
      if (!find_limit(letter)) continue;
      if (waiting) SIMI_TRY(print_limit(call, **process, *waiting, hard && !soft, true));
      waiting = find_limit(letter);
    }
  }
  if (waiting) SIMI_TRY(print_limit(call, **process, *waiting, hard && !soft, count > 1));
  return kSuccess;
}

BuiltinResult times(Call& call, Arguments /*arguments*/) {
  const Result<OwnProcess*> process = call.gateway.process();
  SIMI_TRY(process);
  for (const bool of_children : {false, true}) {
    Result<sys::ProcessorTime> time = (*process)->processor_time(of_children);
    SIMI_TRY(time);
    call.output.write({minutes_and_seconds(time->user), " ", minutes_and_seconds(time->system), "\n"});
  }
  return kSuccess;
}

}  // namespace simi::builtins
