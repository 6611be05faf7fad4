// Reads a boot's serial console as it comes: takes the kernel's lines out, and sees when the boot has ended.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "difftest/cases/pattern.h"

namespace simi::difftest {

enum class BootEnd : std::uint8_t {
  kLine,  // That of --until.
  kLoginPrompt,
  kShellPrompt,
  kRescuePrompt,
  kPowerOff,
  kReboot,
  kPanic,
  kTimeout,
  kOverflow,
};

// Such as "a login prompt".
std::string_view name_of(BootEnd end);

struct Answer {
  Pattern prompt;
  std::string keys;
};

struct Dialogue {
  std::optional<Pattern> until;  // Without it, a login or shell prompt.
  std::vector<Answer> answers;

  [[nodiscard]] bool arrives_at(BootEnd end) const;
};

class Console {
 public:
  explicit Console(const Dialogue& dialogue) : dialogue_(dialogue) {}

  // In pieces of any size. With `has_marks`, the helper's marks are among them.
  void add(std::string_view bytes, bool has_marks);
  // What has come so far is the firmware's and the kernel's; /init starts now.
  void begin();
  // The machine has nothing to do, so an unfinished line may be a prompt. Returns the next key to type,
  // if any. Of keys that come at once, a line editor's echo would depend on the host's speed.
  std::string at_rest();

  [[nodiscard]] std::optional<BootEnd> end() const { return end_; }
  // The kernel's words for its panic, or the helper's for what it lacks. Empty if there are none.
  [[nodiscard]] const std::string& panic() const { return panic_; }
  [[nodiscard]] const std::string& complaint() const { return complaint_; }
  [[nodiscard]] bool has_powered_off() const { return has_powered_off_; }

  // What programs have written, up to the line of --until. Shells' greetings and last prompts are alike in
  // it.
  [[nodiscard]] std::string text() const;
  // The lines of that which were written while another process was at work.
  [[nodiscard]] const std::string& side_by_side() const { return side_by_side_; }

 private:
  void take_raw_line();
  void take_kernel_line(std::string_view line);
  [[nodiscard]] bool is_awaited(std::string_view line) const;
  [[nodiscard]] std::optional<BootEnd> prompt_in(const std::string& line) const;

  const Dialogue& dialogue_;
  std::string raw_line_;  // Since the last newline.
  std::string broken_;    // The start of a program's line, which one of the kernel's has broken into.
  bool is_marked_ = false;
  bool has_begun_ = false;
  std::string text_;
  std::string side_by_side_;
  std::string last_line_;  // The prompt or the line at which the boot ended.
  std::size_t answered_ = 0;
  std::size_t typed_ = 0;        // Of the next answer.
  std::size_t answered_at_ = 0;  // The length of the text at the last key.
  std::optional<BootEnd> end_;
  std::string panic_;
  std::string complaint_;
  bool has_powered_off_ = false;
};

}  // namespace simi::difftest
