#include "shell/interactive/keyboard.h"

#include "shell/interactive/characters.h"

namespace simi::interactive {
namespace {

// How long the bytes of one key may lie apart. A byte takes 33 ms at 300 baud.
constexpr int kWithinKeyMs = 100;

// ESC [ NUMBER ~, as the Linux console, screen and rxvt send them.
constexpr uint16_t kNumberedKeys[] = {kUnknownKey, control('A'), kUnknownKey,  kDelete,     control('E'),
                                      kUnknownKey, kUnknownKey,  control('A'), control('E')};
// ESC [ LETTER or ESC O LETTER, from A.
constexpr uint16_t kLetteredKeys[] = {control('P'), control('N'), control('F'), control('B'),
                                      kUnknownKey,  control('E'), kUnknownKey,  control('A')};

}  // namespace

int Keyboard::peek(int timeout_ms) {
  if (queued.empty()) {
    const int byte = console_.read_byte(timeout_ms);
    if (byte == Console::kNoInput) return byte;
    queued.append(static_cast<char>(byte));
  }
  return static_cast<unsigned char>(queued[0]);
}

bool Keyboard::has_input(int timeout_ms) { return peek(timeout_ms) != Console::kNoInput; }

int Keyboard::read_byte(int timeout_ms) {
  const int byte = peek(timeout_ms);
  if (byte != Console::kNoInput) {
    queued.replace(0, 1, "");
    recorded.append(static_cast<char>(byte));
  }
  return byte;
}

Key Keyboard::read_key(bool escape_is_key) {
  const int byte = read_byte();
  if (byte == Console::kNoInput) return kHangUp;
  Key key = byte;
  if (key == kEscape) {
    const int next = peek(escape_is_key ? kWithinKeyMs : Console::kForever);
    if (next == '[' || next == 'O') return read_sequence();
    if (next == 0x7F || next == kBackspace) return escape_is_key ? key : (read_byte(), meta(kBackspace));
    return escape_is_key || next < ' ' || next > 0x7F ? key : meta(read_byte());
  }
  // Each further high bit of a UTF-8 lead byte announces one more byte.
  for (int shift = 8, bits = 0xC0; shift < 32 && (byte & bits) == bits; shift += 8, bits |= bits >> 1) {
    if (!is_continuation_byte(peek(kWithinKeyMs))) break;
    key |= static_cast<Key>(read_byte()) << shift;
  }
  return key == 0x7F ? kBackspace : key == '\r' ? '\n' : key;
}

Key Keyboard::read_sequence() {
  read_byte();
  uint16_t numbers[2] = {};
  uint16_t* number = numbers;
  int last = 0;
  // ECMA-48 puts parameters below '@'. The Linux console's function keys are ESC [ [ LETTER.
  bool function_key = false;
  while (last < '@' || last == '[') {
    if (peek(Console::kForever) < ' ') return kUnknownKey;
    last = read_byte();
    if (last >= '0' && last <= '9') *number = *number * 10 + (last - '0');
    if (last == ';') number = numbers + 1;
    if (last == '[') function_key = true;
  }
  if (last == 'R' && numbers[1] != 0) {
    report = {numbers[0], numbers[1]};
    return kCursorReport;
  }
  if (last == '~' && numbers[0] < std::size(kNumberedKeys)) return kNumberedKeys[numbers[0]];
  if (function_key || last < 'A' || last > 'H') return kUnknownKey;
  const Key key = kLetteredKeys[last - 'A'];
  const bool by_word = numbers[1] > 2 && (last == 'C' || last == 'D');  // With Alt or Ctrl.
  return by_word ? meta(key + ('a' - 1)) : key;
}

}  // namespace simi::interactive
