// What to start, and how a process ended.
#pragma once

#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace simi::observer {

// How the descendants of a child are found and ended.
enum class Containment {
  // A keeper process stands between us and the child and adopts every orphan, also one that called setsid.
  // It ends them all when told to, or when we die. It costs one fork.
  kKeeper,
  // Only the child and its process group are killed. For a child that takes the rest with it, such as
  // `bwrap --unshare-pid --die-with-parent`.
  kProcessGroup,
};

struct PassedFd {
  int child_fd;  // The number under which the child finds it.
  int our_fd;    // Stays open and ours.
};

// The child starts with no signal blocked or ignored.
struct Command {
  std::vector<std::string> argv;  // argv[0] is looked up on our PATH, not on that of `environment`.
  std::optional<std::vector<std::string>> environment;  // "NAME=value"; ours if absent.
  std::string directory;                                // Ours if empty.
  std::vector<PassedFd> fds;                            // Besides these it has only 0, 1 and 2...
  bool inherit_fds = false;                             // ...or also all of ours that are not close-on-exec.
  bool new_session = true;                              // Keeps it off our terminal, and `kill 0` off us.
  Containment containment = Containment::kKeeper;
};

// The command could not be started; code() holds the errno.
class SpawnError : public std::system_error {
 public:
  SpawnError(int error, const std::string& program)
      : std::system_error(error, std::generic_category(), "cannot run " + program) {}
};

// An exit code or a signal, never one passed off as the other.
struct Exit {
  enum class Kind { kCode, kSignal };

  Kind kind = Kind::kCode;
  int number = 0;

  [[nodiscard]] static Exit code(int number) { return {Kind::kCode, number}; }
  [[nodiscard]] static Exit signal(int number) { return {Kind::kSignal, number}; }
  [[nodiscard]] bool is_signal() const { return kind == Kind::kSignal; }
  [[nodiscard]] int shell_status() const { return is_signal() ? 128 + number : number; }
  bool operator==(const Exit&) const = default;
};

// "exit code 3" or "signal 9 (SIGKILL)".
[[nodiscard]] std::string describe(const Exit& exit);

}  // namespace simi::observer
