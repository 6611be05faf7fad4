// How a command ended. All control flow is this returned value: there are no exceptions and no longjmp.
#pragma once

#include <cstdint>

namespace simi {

enum class Jump : uint8_t {
  kNone,
  kBreak,
  kContinue,
  kReturn,
  kExit,
  kError,      // A shell error (XCU 2.8.1), reported already: a script ends, and a prompt comes back.
  kInterrupt,  // SIGINT in an interactive shell.
};

struct [[nodiscard]] Outcome {
  uint8_t status = 0;
  Jump jump = Jump::kNone;
  uint32_t levels = 0;  // The loops that a break or continue has yet to leave.

  Outcome() = default;
  constexpr Outcome(int exit_status, Jump kind = Jump::kNone, uint32_t loops = 0)
      : status(static_cast<uint8_t>(exit_status)), jump(kind), levels(loops) {}

  [[nodiscard]] bool jumps() const { return jump != Jump::kNone; }
  [[nodiscard]] bool ends_shell() const { return jump == Jump::kExit || jump == Jump::kError; }
};

// A command in tail position is the last thing that its shell or subshell does, so it need not come back.
enum class Position : bool { kInner, kTail };

inline constexpr int kStatusError = 2;
inline constexpr int kStatusNotExecutable = 126;
inline constexpr int kStatusNotFound = 127;
inline constexpr int kStatusSignal = 128;

}  // namespace simi
