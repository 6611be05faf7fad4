#include "shell/sys/signals.h"

#include <cstring>

#include "shell/sys/call.h"

namespace simi::sys {
namespace {

struct SignalState {
  bool is_known;
  bool ignored_on_entry;
  Disposition disposition;
};

SignalState states[kSignalCount];
volatile bool pending[kSignalCount];
volatile std::sig_atomic_t child_has_changed = 0;
int caught_count = 0;

void handle(int signal, siginfo_t* origin, void* /*context*/) {
  if ((signal == SIGINT || signal == SIGQUIT) && origin->si_code == SI_KERNEL) {
    detail::keyboard_signal = signal;
  }
  if (states[signal].disposition == Disposition::kCatch) {
    mark_pending(signal);
  } else if (states[signal].disposition == Disposition::kNotice) {
    child_has_changed = 1;
    detail::some_signal_is_pending = 1;
  }
}

Result<> install(int signal, Disposition disposition) {
  struct sigaction action {};
  if (disposition >= Disposition::kCatch) {
    action.sa_sigaction = handle;
    action.sa_flags = disposition == Disposition::kCatch ? SA_SIGINFO : SA_SIGINFO | SA_RESTART;
  } else {
    action.sa_handler = disposition == Disposition::kIgnore ? SIG_IGN : SIG_DFL;
  }
  return checked(::sigaction(signal, &action, nullptr));
}

bool has_handler(int signal) { return states[signal].disposition >= Disposition::kCatch; }

// The C libraries keep two or three for threads, and may leave them ignored in a child. As with SIGKILL, a
// trap on one is accepted and has no effect.
bool is_reserved(int signal) { return signal >= 32 && signal < SIGRTMIN; }

Result<> learn_entry_state(int signal) {
  if (states[signal].is_known) return {};
  struct sigaction old {};
  SIMI_TRY(checked(::sigaction(signal, nullptr, &old)));
  const bool ignored = old.sa_handler == SIG_IGN;
  states[signal] = {true, ignored, ignored ? Disposition::kIgnore : Disposition::kDefault};
  return {};
}

}  // namespace

Result<bool> was_ignored_on_entry(int signal) {
  if (is_reserved(signal)) return false;
  SIMI_TRY(learn_entry_state(signal));
  return states[signal].ignored_on_entry;
}

Disposition disposition_of(int signal) {
  return was_ignored_on_entry(signal).value_or(false) ? Disposition::kIgnore : states[signal].disposition;
}

Result<> set_disposition(int signal, Disposition disposition, bool overrides_entry) {
  if (is_reserved(signal)) return {};
  SIMI_TRY(learn_entry_state(signal));
  SignalState& state = states[signal];
  if (state.ignored_on_entry && !overrides_entry) return {};
  state.ignored_on_entry = false;
  const Disposition old = state.disposition;
  if (old == disposition) return {};

  // The handler reads the state, so it is set before a handler is installed and after one is removed.
  if (disposition >= Disposition::kCatch) state.disposition = disposition;
  const Result<> installed = install(signal, disposition);
  state.disposition = installed ? disposition : old;
  caught_count += int{state.disposition == Disposition::kCatch} - int{old == Disposition::kCatch};
  return installed;
}

Result<> reset_handlers() {
  for (int signal = 1; signal < kSignalCount; ++signal) {
    if (has_handler(signal)) SIMI_TRY(set_disposition(signal, Disposition::kDefault));
    take_signal(signal);
  }
  return {};
}

void forget_entry_state() {
  for (SignalState& state : states) state = {};
}

void mark_pending(int signal) {
  if (signal == SIGCHLD) child_has_changed = 1;
  pending[signal] = true;
  detail::some_signal_is_pending = 1;
}

int first_pending_signal() {
  if (!any_signal_pending()) return 0;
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
  pending[signal] = false;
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
  // Not sigfillset: musl's leaves out the first real-time signal.
  sigset_t all;
  std::memset(&all, 0xff, sizeof all);
  blocked_ = checked(::sigprocmask(SIG_SETMASK, &all, &saved_));
}

// A shell that stayed deaf to every signal could only hang, so a refusal gets a second try.
void SignalBlock::release() const {
  if (blocked_ && ::sigprocmask(SIG_SETMASK, &saved_, nullptr) < 0)
    ::sigprocmask(SIG_SETMASK, &saved_, nullptr);
}

Result<> SignalBlock::wait_for_child() const {
  if (!blocked_) return blocked_;
  // While SIGCHLD is blocked it stays pending, and any handler will do to wake us.
  const bool needs_handler = !has_handler(SIGCHLD);
  if (needs_handler) SIMI_TRY(install(SIGCHLD, Disposition::kDiscard));
  sigset_t mask = saved_;
  ::sigdelset(&mask, SIGCHLD);
  const Error ending = checked(::sigsuspend(&mask)).error();
  if (needs_handler) SIMI_TRY(install(SIGCHLD, Disposition::kDefault));
  return ending.code() == EINTR ? Result<>() : ending;
}

void SignalBlock::release_for_exec() const {
  for (int signal = 1; signal < kSignalCount; ++signal) {
    // If this fails, exec still removes the handler.
    if (has_handler(signal)) (void)install(signal, Disposition::kDefault);
  }
  release();
}

void WriteGuard::discard_signal() const {
  sigset_t raised{};
  ::sigaddset(&raised, SIGPIPE);
  ::sigaddset(&raised, SIGXFSZ);
  const timespec no_time{};
  ::sigtimedwait(&raised, nullptr, &no_time);
}

Result<> send_signal(int pid, int signal) { return checked(::kill(pid, signal)); }

}  // namespace simi::sys
