// Signal dispositions, the signals that have arrived, and their names.
#pragma once

#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell/base/result.h"
#include "shell/base/scoped.h"

namespace simi::sys {

inline constexpr int kSignalCount = 65;

enum class Disposition : uint8_t {
  kDefault,
  kIgnore,
  kCatch,    // Recorded as pending; it interrupts `read` and `wait`.
  kDiscard,  // Ignored by this process, but not by the programs that it starts.
  kNotice,  // For SIGCHLD: it interrupts nothing, and shows only in any_signal_pending and take_child_notice.
};

// A signal that was ignored when the shell started stays ignored (XCU 2.15, trap), unless `overrides_entry`.
void set_disposition(int signal, Disposition disposition, bool overrides_entry = false);
bool was_ignored_on_entry(int signal);
// For a new subshell: what was caught or discarded gets its default, and nothing is pending.
void reset_handlers();
// For a new shell in an old process: how signals stand now is how they stood on entry.
void forget_entry_state();

namespace detail {
inline volatile std::sig_atomic_t some_signal_is_pending = 0;
}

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

// Holds back every signal.
class SignalBlock : Pinned {
 public:
  SignalBlock();
  ~SignalBlock();
  // Sleeps until a child changes state or a caught signal arrives.
  void wait_for_child() const;
  // In a child that shares our memory and is about to exec.
  void release_for_exec() const;

 private:
  sigset_t saved_;
};

Result<> send_signal(int pid, int signal);

// "HUP" for 1, and the number itself for a signal without a name.
std::string signal_name(int signal);
// Takes a number, or a name in either case with or without "SIG". "EXIT" is 0.
std::optional<int> parse_signal(std::string_view text);

}  // namespace simi::sys
