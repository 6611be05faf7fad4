// The line on standard error that says how far a long job has got. On a terminal it is redrawn in place.
#pragma once

#include <chrono>
#include <string>

namespace simi::difftest {

class StatusLine {
 public:
  enum class Elsewhere : bool { kSilent, kLogged };  // A log gets a line every few seconds.

  explicit StatusLine(Elsewhere elsewhere);
  StatusLine(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  // Whether show() would write anything.
  [[nodiscard]] bool is_due() const;
  void show(const std::string& text);
  void clear();

 private:
  bool on_terminal_;
  Elsewhere elsewhere_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace simi::difftest
