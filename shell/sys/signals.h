// Signal dispositions, and the signals that have arrived.
#pragma once

#include <csignal>
#include <cstdint>

#include "shell/base/result.h"
#include "shell/base/scoped.h"
#include "shell/sys/signal_names.h"

namespace simi::sys {

enum class Disposition : uint8_t {
  kDefault,
  kIgnore,
  kCatch,    // Recorded as pending; it interrupts whatever waits.
  kDiscard,  // Ignored by this process, but not by the programs that it starts.
  kNotice,  // For SIGCHLD: it interrupts nothing, and shows only in any_signal_pending and take_child_notice.
};

// A signal that was ignored when the shell started stays ignored (XCU 2.15, trap), unless `overrides_entry`.
Result<> set_disposition(int signal, Disposition disposition, bool overrides_entry = false);
Disposition disposition_of(int signal);
Result<bool> was_ignored_on_entry(int signal);
// For a new subshell: what was caught or discarded gets its default, and nothing is pending.
Result<> reset_handlers();
// For a new shell in an old process: how signals stand now is how they stood on entry.
void forget_entry_state();

namespace detail {
inline volatile std::sig_atomic_t some_signal_is_pending = 0;
inline volatile std::sig_atomic_t keyboard_signal = 0;
}  // namespace detail

inline bool any_signal_pending() { return detail::some_signal_is_pending != 0; }
// The lowest pending signal, or 0.
int first_pending_signal();
// Whether the signal was pending; it no longer is.
bool take_signal(int signal);
// Whether SIGCHLD has come since the last call.
bool take_child_notice();
// As a signal handler would.
void mark_pending(int signal);
bool catches_any_signal();

// The SIGINT or SIGQUIT that a terminal has sent since forget_keyboard_signal, if it was caught or discarded;
// otherwise 0. These alone are known to have gone to the whole process group.
inline int keyboard_signal() { return detail::keyboard_signal; }
inline void forget_keyboard_signal() { detail::keyboard_signal = 0; }

// Holds back every signal.
class SignalBlock : Pinned {
 public:
  SignalBlock();
  ~SignalBlock() { release(); }
  [[nodiscard]] const Result<>& result() const { return blocked_; }
  // Sleeps until a child changes state or a caught signal arrives.
  Result<> wait_for_child() const;
  // In a child that shares our memory and is about to exec.
  void release_for_exec() const;

 private:
  void release() const;

  sigset_t saved_;
  Result<> blocked_;
};

// Holds back every signal around a write that must not end this process.
class WriteGuard : public SignalBlock {
 public:
  // After a write has failed: takes the SIGPIPE or SIGXFSZ that it may have raised.
  void discard_signal() const;
};

Result<> send_signal(int pid, int signal);

}  // namespace simi::sys
