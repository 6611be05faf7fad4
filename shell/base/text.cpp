#include "shell/base/text.h"

#include <algorithm>
#include <climits>

#include "shell/base/utf8.h"

namespace simi {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

struct CharacterRange {
  uint16_t first;
  uint16_t last;
};

// Controls, spaces that are no blanks to the shell, and characters without width or that turn text around.
constexpr CharacterRange kInvisible[] = {
    {0x00, 0x08},     {0x0b, 0x1f},     {0x7f, 0xa0},     {0xad, 0xad},     {0x2000, 0x200f},
    {0x2028, 0x202f}, {0x205f, 0x206f}, {0x3000, 0x3000}, {0xfeff, 0xfeff},
};

bool is_invisible(char32_t c) {
  return std::any_of(std::begin(kInvisible), std::end(kInvisible),
                     [&](CharacterRange range) { return c >= range.first && c <= range.last; });
}

}  // namespace

size_t name_length(std::string_view text) {
  if (text.empty() || !is_name_start(text[0])) return 0;
  size_t length = 1;
  while (length < text.size() && is_name_char(text[length])) ++length;
  return length;
}

std::string_view take_until(std::string_view& list, char separator) {
  const std::string_view item = slice(list, 0, std::min(list.find(separator), list.size()));
  list.remove_prefix(std::min(item.size() + 1, list.size()));
  return item;
}

[[gnu::noinline]] std::string join(Pieces pieces) {
  std::string text;
  for (const std::string_view piece : pieces) text += piece;
  return text;
}

std::string join(std::span<const CString> words, std::string_view separator) {
  std::string text;
  for (const CString& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

std::string abbreviated(std::string_view text) {
  constexpr size_t kLongest = 300;
  if (text.size() <= kLongest) return std::string(text);
  size_t size = kLongest;
  while (size > kLongest - 3 && (text[size] & 0xc0) == 0x80) --size;  // Not within a UTF-8 character.
  return join({slice(text, 0, size), "..."});
}

std::string visible(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character c = first_character(text, true);
    if (c.value == '\r') {
      result += "\\r";
    } else if (is_invisible(c.value)) {
      result += c.size == 1 ? "\\x" : "\\u";
      for (int shift = c.size == 1 ? 4 : 12; shift >= 0; shift -= 4)
        result += kHexDigits[c.value >> shift & 15];
    } else {
      result += slice(text, 0, c.size);
    }
    text.remove_prefix(c.size);
  }
  return result;
}

std::string quoted(std::string_view text) {
  std::string result;
  do {
    const size_t plain = std::min(text.find('\''), text.size());
    const size_t quotes = std::min(text.find_first_not_of('\'', plain), text.size());
    result += join({"'", slice(text, 0, plain), "'"});
    if (quotes > plain) result += join({"\"", slice(text, plain, quotes), "\""});
    text.remove_prefix(quotes);
  } while (!text.empty());
  return result;
}

std::string quoted_if_needed(std::string_view text) {
  const auto is_safe = [](char c) { return is_name_char(c) || contains("%+,-./:@", c); };
  return !text.empty() && std::all_of(text.begin(), text.end(), is_safe) ? std::string(text) : quoted(text);
}

// A heap sort: a tenth of std::sort's code.
void sort_strings(std::span<CString> strings) {
  std::make_heap(strings.begin(), strings.end());
  std::sort_heap(strings.begin(), strings.end());
}

std::optional<int64_t> parse_integer(std::string_view text) {
  const char* at = text.data();
  const char* const end = at + text.size();
  while (at != end && is_space(*at)) ++at;
  const bool negative = at != end && *at == '-';
  if (negative || (at != end && *at == '+')) ++at;
  if (at == end || !is_digit(*at)) return std::nullopt;
  uint64_t magnitude = 0;
  for (; at != end && is_digit(*at); ++at) {
    if (magnitude > INT64_MAX / 10) return std::nullopt;
    magnitude = magnitude * 10 + (*at - '0');
  }
  while (at != end && is_space(*at)) ++at;
  if (at != end || magnitude > uint64_t{INT64_MAX} + negative) return std::nullopt;
  return static_cast<int64_t>(negative ? 0 - magnitude : magnitude);
}

std::optional<int> parse_count(std::string_view text) {
  if (text.empty() || !is_digit(text.front()) || !is_digit(text.back())) return std::nullopt;
  const std::optional<int64_t> number = parse_integer(text);
  if (!number || *number > INT_MAX) return std::nullopt;
  return static_cast<int>(*number);
}

Decimal::Decimal(int64_t number) {
  char* at = std::end(digits_);
  uint64_t magnitude = number < 0 ? 0 - static_cast<uint64_t>(number) : number;
  do {
    *--at = static_cast<char>('0' + magnitude % 10);
    magnitude /= 10;
  } while (magnitude != 0);
  if (number < 0) *--at = '-';
  size_ = std::end(digits_) - at;
}

}  // namespace simi
