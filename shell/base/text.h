// Small operations on bytes and strings that do not depend on the locale.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "shell/base/c_string.h"
#include "shell/base/result.h"

namespace simi {

constexpr bool is_digit(int c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(int c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_name_start(int c) { return is_letter(c) || c == '_'; }
inline constexpr auto kNameCharacters = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 128; ++c) table[c] = is_name_start(c) || is_digit(c);
  return table;
}();
constexpr bool is_name_char(char c) { return kNameCharacters[static_cast<unsigned char>(c)]; }
constexpr bool is_blank(int c) { return c == ' ' || c == '\t'; }
constexpr bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
// The value of a digit in bases up to 36, or 36 for any other character.
constexpr int digit_value(int c) { return is_digit(c) ? c - '0' : is_letter(c) ? (c | 0x20) - 'a' + 10 : 36; }

// The length of the name (XBD 3.216) that `text` starts with.
size_t name_length(std::string_view text);
inline bool is_name(std::string_view text) { return !text.empty() && name_length(text) == text.size(); }

// As substr, for positions known to be in range.
constexpr std::string_view slice(std::string_view text, size_t from, size_t to) {
  return {text.data() + from, to - from};
}
constexpr std::string_view drop(std::string_view text, size_t count) {
  return slice(text, count, text.size());
}

inline bool contains(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

// Removes from `list` the text up to the first separator, and the separator, and returns that text.
std::string_view take_until(std::string_view& list, char separator);

std::string join(Pieces pieces);
std::string join(std::span<const CString> words, std::string_view separator);

// Users' text cut to a length that suits a message.
std::string abbreviated(std::string_view text);

// `text` with escapes, such as \r and \u00a0, for the characters that a terminal would hide or obey. Tabs and
// newlines stay.
std::string visible(std::string_view text);

// `text` in single quotes, such that the shell reads it back as one word.
std::string quoted(std::string_view text);
// The same, but text that needs no quotes gets none.
std::string quoted_if_needed(std::string_view text);

void sort_strings(std::span<CString> strings);

// A signed decimal number with optional white space around it.
std::optional<int64_t> parse_integer(std::string_view text);
// Digits alone, up to INT_MAX.
std::optional<int> parse_count(std::string_view text);

// The decimal digits of a number, without an allocation.
class Decimal {
 public:
  explicit Decimal(int64_t number);
  operator std::string_view() const { return {digits_ + sizeof digits_ - size_, size_}; }

 private:
  char digits_[23];
  uint8_t size_;
};

}  // namespace simi
