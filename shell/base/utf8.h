// Characters in text that may be UTF-8 or may be any bytes at all.
#pragma once

#include <cstddef>
#include <string_view>

namespace simi {

// A byte that belongs to no valid sequence is a character of its own, with this added to its value.
inline constexpr char32_t kStrayByte = 0x110000;

struct Character {
  char32_t value;
  unsigned size;
};

Character decode_utf8(std::string_view text);
Character decode_last_utf8(std::string_view text);

// The first or last character of a text that is not empty. Unless `utf8`, every byte is a character.
inline Character first_character(std::string_view text, bool utf8) {
  const auto byte = static_cast<unsigned char>(text.front());
  return byte < 0x80 || !utf8 ? Character{byte, 1} : decode_utf8(text);
}
inline Character last_character(std::string_view text, bool utf8) {
  const auto byte = static_cast<unsigned char>(text.back());
  return byte < 0x80 || !utf8 ? Character{byte, 1} : decode_last_utf8(text);
}

size_t count_characters(std::string_view text, bool utf8);
// The size in bytes of the first `count` characters, or of all if there are fewer.
size_t size_of_characters(std::string_view text, size_t count, bool utf8);

// Tells the C library the encoding, before a call that classifies or measures characters.
void set_library_encoding(bool utf8);

}  // namespace simi
