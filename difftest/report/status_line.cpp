#include "difftest/report/status_line.h"

#include <unistd.h>

#include <cstdio>

namespace simi::difftest {

using Clock = std::chrono::steady_clock;

StatusLine::StatusLine(Elsewhere elsewhere)
    : on_terminal_(isatty(STDERR_FILENO) == 1), elsewhere_(elsewhere) {}

bool StatusLine::is_due() const {
  if (!on_terminal_ && elsewhere_ == Elsewhere::kSilent) return false;
  return (on_terminal_ && !visible_) || Clock::now() >= next_;
}

void StatusLine::show(const std::string& text) {
  if (!is_due()) return;
  std::fputs((on_terminal_ ? '\r' + text + "\033[K" : text + '\n').c_str(), stderr);
  visible_ = on_terminal_;
  next_ = Clock::now() + std::chrono::milliseconds(on_terminal_ ? 100 : 2000);
}

void StatusLine::clear() {
  if (visible_) std::fputs("\r\033[K", stderr);
  visible_ = false;
}

}  // namespace simi::difftest
