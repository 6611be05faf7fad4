#include "liveness/wait.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "liveness/cancel.h"

namespace simi::liveness {
namespace {

constexpr Clock::duration kRecheckInterval = std::chrono::milliseconds(10);
constexpr Clock::duration kLongestSleep = std::chrono::hours(1);  // poll counts milliseconds in an int.

Clock::duration checked(std::chrono::duration<double> length) {
  // Asked this way round so that NaN fails.
  const bool in_range = length.count() >= 0 && length < Timeout::kLongest + std::chrono::seconds(1);
  if (!in_range) throw std::invalid_argument("a timeout must be between zero and a year");
  return std::chrono::ceil<Clock::duration>(length);
}

}  // namespace

Timeout::Timeout(std::chrono::duration<double> length) : length_(checked(length)) {}

Timeout Timeout::until(Clock::time_point deadline) {
  return Timeout(std::max(deadline - Clock::now(), Clock::duration::zero()));
}

Wait::Wait(Timeout timeout, Until completed, Recovery recovery)
    : timeout_(timeout), completed_(std::move(completed)), recovery_(std::move(recovery)) {}

Wait& Wait::woken_by(int readable_fd) {
  return woken_by([readable_fd](std::vector<pollfd>& fds) { fds.push_back({readable_fd, POLLIN, 0}); });
}

Wait& Wait::woken_by(std::function<void(std::vector<pollfd>&)> list) {
  wakers_.push_back(std::move(list));
  return *this;
}

Wait& Wait::probing(std::function<Subject()> subject) {
  subject_ = std::move(subject);
  return *this;
}

Wait& Wait::ignoring_cancellation() {
  cancellable_ = false;
  return *this;
}

WaitEnd Wait::run() const {
  const Clock::time_point deadline = Clock::now() + timeout_.length();
  std::vector<pollfd> fds;
  for (;;) {
    // The clock is read first, so that the last look at the state is taken after the deadline, however long
    // this thread went unscheduled.
    const bool expired = Clock::now() >= deadline;
    if (completed_()) return WaitEnd::kCompleted;
    if (cancellable_ && cancelled()) return WaitEnd::kCancelled;
    if (expired) break;
    sleep(Timeout::until(deadline).length(), fds);
  }
  recovery_(probe(subject_()));
  return WaitEnd::kTimedOut;
}

void Wait::sleep(Clock::duration at_most, std::vector<pollfd>& fds) const {
  fds.clear();
  for (const auto& list : wakers_) list(fds);
  if (cancellable_) fds.push_back({cancellation_fd(), POLLIN, 0});
  const auto length = std::chrono::ceil<std::chrono::milliseconds>(
      std::min(at_most, wakers_.empty() ? kRecheckInterval : kLongestSleep));
  if (poll(fds.data(), fds.size(), static_cast<int>(length.count())) < 0 && errno != EINTR) {
    throw std::system_error(errno, std::generic_category(), "poll");
  }
}

}  // namespace simi::liveness
