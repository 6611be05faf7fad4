#include "difftest/report/status_line.h"

#include <unistd.h>

#include <cstdio>

namespace simi::difftest {

using Clock = std::chrono::steady_clock;

StatusLine::StatusLine(std::chrono::seconds delay)
    : on_terminal_(isatty(STDERR_FILENO) == 1), next_(Clock::now() + delay) {}

bool StatusLine::is_due() const { return (on_terminal_ && !visible_) || Clock::now() >= next_; }

void StatusLine::show(const std::string& text) {
  if (!is_due()) return;
  std::fputs((on_terminal_ ? '\r' + text + "\033[K" : text + '\n').c_str(), stderr);
  visible_ = on_terminal_;
  next_ = Clock::now() + std::chrono::milliseconds(on_terminal_ ? 100 : 5000);
}

void StatusLine::clear() {
  if (visible_) std::fputs("\r\033[K", stderr);
  visible_ = false;
}

}  // namespace simi::difftest
