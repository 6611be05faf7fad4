// The line on standard error that says how far a long job has got. On a terminal it is redrawn in place.
#pragma once

#include <chrono>
#include <string>

namespace simi::difftest {

class StatusLine {
 public:
  static constexpr std::chrono::seconds kAtOnce{0};

  // A log gets its first line after `delay`, so that a short job leaves none, and then one every few seconds.
  explicit StatusLine(std::chrono::seconds delay = std::chrono::seconds(5));
  StatusLine(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  [[nodiscard]] bool is_on_terminal() const { return on_terminal_; }
  // Whether show() would write anything.
  [[nodiscard]] bool is_due() const;
  void show(const std::string& text);
  void clear();

 private:
  bool on_terminal_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace simi::difftest
