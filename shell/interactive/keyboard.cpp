#include "shell/interactive/keyboard.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "shell/base/text.h"
#include "shell/interactive/characters.h"

namespace simi::interactive {
namespace {

// How long the bytes of one key may lie apart. A byte takes 33 ms at 300 baud.
constexpr int kWithinKeyMs = 100;
constexpr int kMostReplays = 100;
constexpr int kRubOut = 0x7F;
constexpr int kPasteStart = 200;
constexpr std::string_view kPasteEnd = "\033[201~";

// ESC [ NUMBER ~, as the Linux console, screen and rxvt send them.
Key numbered_key(int number) {
  if (number == 1 || number == 7) return control('A');
  if (number == 4 || number == 8) return control('E');
  return number == 3 ? kDelete : kUnknownKey;
}

// ESC [ LETTER or ESC O LETTER.
Key lettered_key(int letter, bool has_alt_or_control) {
  switch (letter) {
    case 'A':
      return control('P');
    case 'B':
      return control('N');
    case 'C':
      return has_alt_or_control ? meta('f') : control('F');
    case 'D':
      return has_alt_or_control ? meta('b') : control('B');
    case 'F':
      return control('E');
    case 'H':
      return control('A');
    default:
      return kUnknownKey;
  }
}

}  // namespace

int Keyboard::peek(int timeout_ms) {
  if (!replayed_.empty()) return static_cast<unsigned char>(replayed_[0]);
  if (peeked_ == Console::kNoInput) peeked_ = console_.read_byte(timeout_ms);
  return peeked_;
}

int Keyboard::read_byte() {
  const int byte = peek(Console::kForever);
  if (replayed_.empty()) {
    peeked_ = Console::kNoInput;
    replays_ = 0;
  } else {
    replayed_.erase(0, 1);
  }
  if (byte >= 0) recorded += static_cast<char>(byte);
  return byte;
}

bool Keyboard::replay(std::string_view keys) {
  if (++replays_ > kMostReplays) return false;
  replayed_ = join({keys, replayed_});
  return true;
}

Key Keyboard::read_key(bool escape_is_key) {
  const int byte = read_byte();
  if (byte == Console::kNoInput) return kHangUp;
  if (byte == Console::kInterrupted || byte == special.interrupt) return control('C');
  if (byte == special.kill) return control('U');
  if (byte == special.end_of_file) return control('D');
  if (byte == special.erase || byte == kRubOut) return kBackspace;
  if (byte == kEscape) return read_escape(escape_is_key);
  if (byte == '\r') return '\n';
  text_.clear();
  text_ += static_cast<char>(byte);
  // The high bits of a UTF-8 lead byte count the bytes of its character.
  const size_t size = std::min(std::countl_one(static_cast<unsigned char>(byte)), 4);
  while (text_.size() < size && is_continuation_byte(peek(kWithinKeyMs))) {
    text_ += static_cast<char>(read_byte());
  }
  return byte;
}

Key Keyboard::read_escape(bool escape_is_key) {
  const int next = peek(escape_is_key ? kWithinKeyMs : Console::kForever);
  if (next == '[' || next == 'O') return read_sequence();
  const bool erases = next == kRubOut || next == kBackspace;
  if (escape_is_key || (!erases && (next < ' ' || next > kRubOut))) return kEscape;
  read_byte();
  return meta(erases ? kBackspace : next);
}

Key Keyboard::read_sequence() {
  constexpr int kLargestNumber = 9999;
  constexpr int kShift = 2;  // The second number tells the modifiers. Larger ones have Alt or Ctrl.
  read_byte();
  int numbers[2] = {};
  int* number = numbers;
  int last = 0;
  // ECMA-48 puts parameters below '@'. The Linux console's function keys are ESC [ [ LETTER.
  bool is_function_key = false;
  while (last < '@' || last == '[') {
    if (peek(Console::kForever) < ' ') return kUnknownKey;
    last = read_byte();
    if (is_digit(last)) *number = std::min(*number * 10 + digit_value(last), kLargestNumber);
    if (last == ';') number = numbers + 1;
    if (last == '[') is_function_key = true;
  }
  if (last == '~') return numbers[0] == kPasteStart ? read_paste() : numbered_key(numbers[0]);
  return is_function_key ? kUnknownKey : lettered_key(last, numbers[1] > kShift);
}

Key Keyboard::read_paste() {
  text_.clear();
  while (!text_.ends_with(kPasteEnd)) {
    const int byte = read_byte();
    if (byte == Console::kNoInput) return kHangUp;
    // A Ctrl-C with nothing after it was typed. It is the way out if the end mark was lost on the line.
    const bool is_typed_interrupt = byte == control('C') && peek(kWithinKeyMs) == Console::kNoInput;
    if (byte == Console::kInterrupted || is_typed_interrupt) return control('C');
    if (byte != '\0') text_ += byte == '\r' ? '\n' : static_cast<char>(byte);
  }
  text_.erase(text_.size() - kPasteEnd.size());
  return kPaste;
}

}  // namespace simi::interactive
