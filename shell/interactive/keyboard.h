// Turns the bytes that a terminal sends into keys.
#pragma once

#include <string>
#include <string_view>

#include "shell/interactive/console.h"

namespace simi::interactive {

// The first byte of a character, or one of the values below. Arrows, Home, End and the terminal's special
// characters arrive as the Emacs keys that do the same.
using Key = int;

constexpr Key control(char letter) { return letter & 0x1F; }
constexpr Key meta(Key key) { return key + 0x100; }

inline constexpr Key kEscape = 0x1B;
inline constexpr Key kBackspace = control('H');
inline constexpr Key kDelete = 0x200;
inline constexpr Key kPaste = 0x201;  // Text that the terminal has marked as pasted.
inline constexpr Key kUnknownKey = 0x202;
inline constexpr Key kHangUp = 0x203;

constexpr bool is_text(Key key) { return key >= ' ' && key <= 0xFF; }

// Ask a terminal to mark pasted text, and to stop. One that cannot ignores them.
inline constexpr std::string_view kBracketPastes = "\033[?2004h";
inline constexpr std::string_view kPlainPastes = "\033[?2004l";

class Keyboard {
 public:
  explicit Keyboard(Console& console) : console_(console) {}

  // With `escape_is_key`, Escape stands alone unless the rest of a sequence follows at once.
  // Otherwise it waits for the next byte, and makes a Meta key of it.
  Key read_key(bool escape_is_key);
  // The bytes of the last key, if it was text or kPaste.
  [[nodiscard]] const std::string& text() const { return text_; }

  // These give a byte, or what Console does in place of one. A byte that was peeked at is no longer there for
  // a command, so peek only if a read will follow.
  int read_byte();
  int peek(int timeout_ms = 0);
  bool has_input() { return peek() != Console::kNoInput; }

  // Has `keys` read before anything else. False if replayed keys keep asking for more.
  bool replay(std::string_view keys);
  void stop_replay() { replayed_.clear(); }

  sys::SpecialCharacters special;
  std::string recorded;  // Every byte read since the owner last cleared this.

 private:
  Key read_escape(bool escape_is_key);
  Key read_sequence();
  Key read_paste();

  Console& console_;
  int peeked_ = Console::kNoInput;
  std::string text_;
  std::string replayed_;
  int replays_ = 0;  // Since the last byte from the terminal.
};

}  // namespace simi::interactive
