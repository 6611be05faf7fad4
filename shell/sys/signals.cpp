#include "shell/sys/signals.h"

#include <cerrno>

#include "shell/base/text.h"

namespace simi::sys {
namespace {

// Linux's numbering on x86-64 and aarch64.
constexpr char kNames[][7] = {
    "EXIT", "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1",
    "SEGV", "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN",
    "TTOU", "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "POLL", "PWR",  "SYS",
};
// As glibc counts them, whichever library we link: the programs that we signal mostly use that.
constexpr int kFirstRealtime = 34;
constexpr int kLastRealtime = kSignalCount - 1;

struct SignalState {
  bool is_known;
  bool ignored_on_entry;
  Disposition disposition;
};

SignalState states[kSignalCount];
volatile std::sig_atomic_t pending[kSignalCount];
volatile std::sig_atomic_t child_has_changed = 0;
int caught_count = 0;

void discard(int /*signal*/) {}

void notice_child(int /*signal*/) {
  child_has_changed = 1;
  detail::some_signal_is_pending = 1;
}

void install(int signal, Disposition disposition) {
  struct sigaction action {};
  action.sa_handler = disposition == Disposition::kCatch     ? mark_pending
                      : disposition == Disposition::kDiscard ? discard
                      : disposition == Disposition::kNotice  ? notice_child
                      : disposition == Disposition::kIgnore  ? SIG_IGN
                                                             : SIG_DFL;
  action.sa_flags = disposition >= Disposition::kDiscard ? SA_RESTART : 0;
  ::sigaction(signal, &action, nullptr);
}

bool has_handler(int signal) { return states[signal].disposition >= Disposition::kCatch; }

}  // namespace

bool was_ignored_on_entry(int signal) {
  SignalState& state = states[signal];
  if (!state.is_known) {
    struct sigaction old {};
    ::sigaction(signal, nullptr, &old);
    const bool ignored = old.sa_handler == SIG_IGN;
    state = {true, ignored, ignored ? Disposition::kIgnore : Disposition::kDefault};
  }
  return state.ignored_on_entry;
}

void set_disposition(int signal, Disposition disposition, bool overrides_entry) {
  SignalState& state = states[signal];
  if (was_ignored_on_entry(signal) && !overrides_entry) return;
  state.ignored_on_entry = false;

  if (state.disposition == disposition) return;
  caught_count += int{disposition == Disposition::kCatch} - int{state.disposition == Disposition::kCatch};
  state.disposition = disposition;
  install(signal, disposition);
}

void reset_handlers() {
  for (int signal = 1; signal < kSignalCount; ++signal) {
    if (has_handler(signal)) set_disposition(signal, Disposition::kDefault);
    take_signal(signal);
  }
}

void forget_entry_state() {
  for (SignalState& state : states) state = {};
}

void mark_pending(int signal) {
  if (signal == SIGCHLD) child_has_changed = 1;
  pending[signal] = 1;
  detail::some_signal_is_pending = 1;
}

int first_pending_signal() {
  detail::some_signal_is_pending = 0;
  if (child_has_changed) detail::some_signal_is_pending = 1;
  for (int signal = 1; signal < kSignalCount; ++signal) {
    if (pending[signal]) {
      detail::some_signal_is_pending = 1;
      return signal;
    }
  }
  return 0;
}

bool take_signal(int signal) {
  if (!pending[signal]) return false;
  pending[signal] = 0;
  first_pending_signal();
  return true;
}

bool take_child_notice() {
  if (!child_has_changed) return false;
  child_has_changed = 0;
  return true;
}

bool catches_any_signal() { return caught_count > 0; }

SignalBlock::SignalBlock() {
  sigset_t all;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, &saved_);
}

SignalBlock::~SignalBlock() { ::sigprocmask(SIG_SETMASK, &saved_, nullptr); }

void SignalBlock::wait_for_child() const {
  // While SIGCHLD is blocked it stays pending, and any handler will do to wake us.
  const bool needs_handler = !has_handler(SIGCHLD);
  if (needs_handler) install(SIGCHLD, Disposition::kDiscard);
  sigset_t mask = saved_;
  ::sigdelset(&mask, SIGCHLD);
  ::sigsuspend(&mask);
  if (needs_handler) install(SIGCHLD, Disposition::kDefault);
}

void SignalBlock::release_for_exec() const {
  for (int signal = 1; signal < kSignalCount; ++signal) {
    if (has_handler(signal)) install(signal, Disposition::kDefault);
  }
  ::sigprocmask(SIG_SETMASK, &saved_, nullptr);
}

Result<> send_signal(int pid, int signal) {
  if (::kill(pid, signal) < 0) return Error{errno};
  return {};
}

std::string signal_name(int signal) {
  if (signal < static_cast<int>(std::size(kNames))) return kNames[signal];
  if (signal < kFirstRealtime) return join({Decimal(signal)});
  if (signal == kFirstRealtime || signal == kLastRealtime) return signal == kLastRealtime ? "RTMAX" : "RTMIN";
  return signal < 50 ? join({"RTMIN+", Decimal(signal - kFirstRealtime)})
                     : join({"RTMAX-", Decimal(kLastRealtime - signal)});
}

std::optional<int> parse_signal(std::string_view text) {
  if (const std::optional<int> number = parse_count(text)) {
    return *number < kSignalCount ? number : std::nullopt;
  }
  std::string name(text);
  for (char& c : name) c = is_letter(c) ? static_cast<char>(c & ~0x20) : c;
  const std::string_view bare = drop(name, name.starts_with("SIG") ? 3 : 0);
  if (bare == "IO") return SIGIO;
  if (bare == "IOT") return SIGABRT;
  if (bare.starts_with("RTMIN+") || bare.starts_with("RTMAX-")) {
    const int distance = parse_count(drop(bare, 6)).value_or(kSignalCount);
    if (distance > kLastRealtime - kFirstRealtime) return std::nullopt;
    return bare[5] == '+' ? kFirstRealtime + distance : kLastRealtime - distance;
  }
  for (int signal = 0; signal < kSignalCount; ++signal) {
    if (signal_name(signal) == bare) return signal;
  }
  return std::nullopt;
}

}  // namespace simi::sys
