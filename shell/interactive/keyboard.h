// Turns the bytes that a terminal sends into keys.
#pragma once

#include <cstdint>

#include "shell/interactive/console.h"
#include "shell/interactive/editable_text.h"

namespace simi::interactive {

// The bytes of one character, the first in the lowest bits, or one of the values below.
// Arrows, Home and End arrive as the Emacs keys that do the same.
using Key = uint32_t;

constexpr Key control(char letter) { return letter & 0x1F; }
constexpr Key meta(Key key) { return key | 0x100; }

inline constexpr Key kEscape = 0x1B;
inline constexpr Key kBackspace = control('H');
inline constexpr Key kDelete = meta(1);
inline constexpr Key kCursorReport = meta(2);  // The terminal's answer to "where is the cursor?"
inline constexpr Key kUnknownKey = meta(3);
inline constexpr Key kHangUp = meta(4);

// Whether `key` stands for text. The second byte of a character is at least 0x80.
constexpr bool is_text(Key key) { return key >= ' ' && key >> 8 != 1; }

// The bytes of a key that is text, with a NUL after them.
struct KeyText {
  explicit KeyText(Key key)
      : bytes{static_cast<char>(key), static_cast<char>(key >> 8), static_cast<char>(key >> 16),
              static_cast<char>(key >> 24)} {}
  char bytes[5];
};

class Keyboard {
 public:
  explicit Keyboard(Console& console) : console_(console) {}

  // With `escape_is_key`, Escape stands alone unless the rest of a sequence follows at once.
  // Otherwise it waits for the next byte, and makes a Meta key of it.
  Key read_key(bool escape_is_key);
  int read_byte(int timeout_ms = Console::kForever);

  // Whether a byte arrives in time. It is kept for the next read, so ask only if there will be one.
  bool has_input(int timeout_ms = 0);

  Text queued;        // Read before the terminal is.
  Text recorded;      // Every byte read since the owner last cleared this.
  WindowSize report;  // The row and column, from 1, of the last kCursorReport.

 private:
  int peek(int timeout_ms);
  Key read_sequence();

  Console& console_;
};

}  // namespace simi::interactive
