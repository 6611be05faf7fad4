// The wait rule as a type: no wait can be written without a timeout, a completion predicate and a recovery.
//
//   const WaitEnd end = Wait(Timeout(2s), Until([&] { return child.exit().has_value(); }),
//                            Recovery([&](const Diagnosis& found) { child.signal(SIGKILL); }))
//                           .woken_by(child.news_fd())
//                           .probing([&] { return child.subject(); })
//                           .run();
#pragma once

#include <poll.h>

#include <chrono>
#include <functional>
#include <stdexcept>
#include <vector>

#include "liveness/probe.h"

namespace simi::liveness {

using Clock = std::chrono::steady_clock;

// A finite time. There is no value that means "for ever".
class Timeout {
 public:
  static constexpr std::chrono::hours kLongest{24 * 365};

  // Throws std::invalid_argument unless it is between zero (look once) and kLongest.
  explicit Timeout(std::chrono::duration<double> length);

  // What is left until `deadline`, for several waits that share one.
  [[nodiscard]] static Timeout until(Clock::time_point deadline);

  [[nodiscard]] Clock::duration length() const { return length_; }

 private:
  Clock::duration length_;
};

// A function that cannot be left out or empty.
template <typename Signature>
class Required {
 public:
  explicit Required(std::function<Signature> function) : function_(std::move(function)) {
    if (!function_) throw std::invalid_argument("a wait needs a completion predicate and a recovery");
  }
  explicit Required(std::nullptr_t) = delete;

  auto operator()(const auto&... arguments) const { return function_(arguments...); }

 private:
  std::function<Signature> function_;
};

// Looks at real state, consuming what is ready, and says whether the wait is over. It must not block.
using Until = Required<bool()>;

// What to do when time runs out, given what the probe found.
using Recovery = Required<void(const Diagnosis&)>;

enum class WaitEnd { kCompleted, kTimedOut, kCancelled };

class Wait {
 public:
  Wait(Timeout timeout, Until completed, Recovery recovery);

  // The predicate is asked again when one of these is ready; with none at all, every 10 ms.
  Wait& woken_by(int readable_fd);
  // For a set that changes: `list` appends to it before each sleep. Negative descriptors are skipped.
  Wait& woken_by(std::function<void(std::vector<pollfd>&)> list);

  // Whom to probe when time runs out. Without it the recovery is told of no process: Condition::kDead.
  Wait& probing(std::function<Subject()> subject);

  // For the waits of cleaning up, which must go on after Ctrl-C.
  Wait& ignoring_cancellation();

  // The recovery runs exactly when the result is kTimedOut.
  [[nodiscard]] WaitEnd run() const;

 private:
  void sleep(Clock::duration at_most, std::vector<pollfd>& fds) const;

  Timeout timeout_;
  Until completed_;
  Recovery recovery_;
  std::vector<std::function<void(std::vector<pollfd>&)>> wakers_;
  std::function<Subject()> subject_ = [] { return Subject{}; };
  bool cancellable_ = true;
};

}  // namespace simi::liveness
