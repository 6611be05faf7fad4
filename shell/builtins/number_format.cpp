#include "shell/builtins/number_format.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "shell/base/rare.h"
#include "shell/base/text.h"

namespace simi::builtins {
namespace {

// A number is its prefix, zeros, its digits, more zeros, and its exponent.
struct Layout {
  std::string_view prefix;  // A sign, or 0x.
  size_t leading_zeros;
  std::string_view digits;
  size_t trailing_zeros;
  std::string_view exponent;
};

void print(Output& output, const Conversion& conversion, Layout number, bool may_pad_with_zeros) {
  const size_t size = number.prefix.size() + number.leading_zeros + number.digits.size() +
                      number.trailing_zeros + number.exponent.size();
  size_t padding = std::max<size_t>(conversion.width, size) - size;
  if (conversion.pads_with_zeros && may_pad_with_zeros && !conversion.left_aligns) {
    number.leading_zeros += std::exchange(padding, 0);
  }
  if (!conversion.left_aligns) output.repeat(' ', padding);
  output.write(number.prefix);
  output.repeat('0', number.leading_zeros);
  output.write(number.digits);
  output.repeat('0', number.trailing_zeros);
  output.write(number.exponent);
  if (conversion.left_aligns) output.repeat(' ', padding);
}

}  // namespace

SIMI_RARE ScannedInteger scan_integer(const char* text, bool is_signed) {
  const char* at = text;
  while (is_space(*at)) ++at;
  const bool is_negative = *at == '-';
  if (is_negative || *at == '+') ++at;
  if (!is_digit(*at)) return {0, text, false};
  const bool is_hexadecimal = at[0] == '0' && (at[1] | 0x20) == 'x' && digit_value(at[2]) < 16;
  const int base = is_hexadecimal ? 16 : *at == '0' ? 8 : 10;
  const uint64_t largest = is_signed ? uint64_t{INT64_MAX} + is_negative : UINT64_MAX;
  uint64_t magnitude = 0;
  bool overflows = false;
  for (at += is_hexadecimal ? 2 : 0; digit_value(*at) < base; ++at) {
    const auto digit = static_cast<uint64_t>(digit_value(*at));
    overflows = overflows || magnitude > (largest - digit) / base;
    magnitude = magnitude * base + digit;
  }
  return {static_cast<int64_t>(overflows ? largest : is_negative ? 0 - magnitude : magnitude), at, overflows};
}

void print_integer(Output& output, const Conversion& conversion, int64_t number) {
  const char letter = conversion.letter;
  const std::string_view flags = conversion.flags;
  const bool is_signed = letter == 'd' || letter == 'i';
  const unsigned base = letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
  const std::string_view symbols = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";

  char digits[22];  // 64 bits in octal.
  char* first = std::end(digits);
  uint64_t magnitude = is_signed && number < 0 ? 0 - static_cast<uint64_t>(number) : number;
  for (; magnitude != 0; magnitude /= base) *--first = symbols[magnitude % base];
  Layout layout{.digits = {first, static_cast<size_t>(std::end(digits) - first)}};
  const size_t least = conversion.precision < 0 ? 1 : conversion.precision;
  layout.leading_zeros = std::max(least, layout.digits.size()) - layout.digits.size();

  if (is_signed) {
    layout.prefix = number < 0 ? "-" : contains(flags, '+') ? "+" : contains(flags, ' ') ? " " : "";
  } else if (contains(flags, '#') && base == 8) {
    layout.leading_zeros = std::max<size_t>(layout.leading_zeros, 1);
  } else if (contains(flags, '#') && base == 16 && number != 0) {
    layout.prefix = letter == 'X' ? "0X" : "0x";
  }
  print(output, conversion, layout, conversion.precision < 0);
}

SIMI_RARE void print_real(Output& output, const Conversion& conversion, double number) {
  // A double has at most 309 digits before the point and 1,074 after it; any further ones are zeros.
  constexpr int kMostDigits = 1100;
  char text[kMostDigits + 400];
  const std::string format = join({"%", conversion.flags, ".*", {&conversion.letter, 1}});
  const int size =
      std::snprintf(text, sizeof text, format.c_str(), std::min(conversion.precision, kMostDigits), number);
  const std::string_view whole(text, std::max(size, 0));
  if (!std::isfinite(number)) return print(output, conversion, {.digits = whole}, false);

  const char kind = static_cast<char>(conversion.letter | 0x20);
  const size_t begin = whole.find_first_not_of("+- ") + (kind == 'a' ? 2 : 0);
  const size_t end = std::min(whole.find_first_of(kind == 'a' ? "pP" : "eE"), whole.size());
  const bool keeps_zeros = kind != 'g' || contains(conversion.flags, '#');
  const size_t zeros = keeps_zeros ? std::max(conversion.precision, kMostDigits) - kMostDigits : 0;
  print(output, conversion, {slice(whole, 0, begin), 0, slice(whole, begin, end), zeros, drop(whole, end)},
        true);
}

}  // namespace simi::builtins
