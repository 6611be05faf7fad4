#include "shell/base/escape.h"

#include "shell/base/text.h"

namespace simi {
namespace {

char32_t take_digits(std::string_view& text, int base, int most) {
  char32_t value = 0;
  for (; most > 0 && !text.empty() && digit_value(text[0]) < base; --most) {
    const char32_t next = value * base + digit_value(text[0]);
    if (next > 0xff) break;
    value = next;
    text.remove_prefix(1);
  }
  return value;
}

}  // namespace

void decode_escape(std::string_view& text, EscapeStyle style, Buffer& out) {
  constexpr std::string_view kLetters = "abefnrtv\\'\"?";
  constexpr std::string_view kValues = "\a\b\x1b\f\n\r\t\v\\'\"?";
  const bool in_quotes = style == EscapeStyle::kDollarQuote;
  const char c = text.empty() ? '\0' : text[0];
  const bool hex_follows = text.size() > 1 && digit_value(text[1]) < 16;

  if (const size_t known = kLetters.find(c); known < kLetters.size() - (in_quotes ? 0 : 3)) {
    text.remove_prefix(1);
    out.push_back(kValues[known]);
  } else if (digit_value(c) < 8) {
    if (style == EscapeStyle::kEcho && c == '0') text.remove_prefix(1);
    out.push_back(static_cast<char>(take_digits(text, 8, 3)));
  } else if (c == 'x' && hex_follows) {
    text.remove_prefix(1);
    out.push_back(static_cast<char>(take_digits(text, 16, 2)));

  } else if (in_quotes && c == 'c' && text.size() > 1) {
    out.push_back(static_cast<char>(text[1] == '?' ? 0x7f : text[1] & 0x1f));
    text.remove_prefix(text.starts_with("c\\\\") ? 3 : 2);
  } else {
    out.push_back('\\');
  }
}

}  // namespace simi
