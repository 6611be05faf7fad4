// echo and printf.
#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "shell/base/escape.h"
#include "shell/base/text.h"
#include "shell/base/utf8.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"

namespace simi::builtins {
namespace {

// Returns false at `\c`, which ends all output.
bool append_escaped(std::string_view text, Buffer& out) {
  for (size_t backslash; (backslash = text.find('\\')) != std::string_view::npos;) {
    out.append(slice(text, 0, backslash));
    text.remove_prefix(backslash + 1);
    if (text.starts_with('c')) return false;
    decode_escape(text, EscapeStyle::kEcho, out);
  }
  out.append(text);
  return true;
}

// What a conversion gets when the values have run out. Unlike an empty value, it is a valid number.
constexpr char kMissing[2] = {};

struct Conversion {
  char flags[6];
  bool left_aligns;
  bool pads_with_zeros;
  int width;
  int precision;  // Negative if there is none.
  char letter;
};

class Formatter {
 public:
  Formatter(Shell& shell, Arguments arguments, Arguments values)
      : shell_(shell), out_(shell.output.text), arguments_(arguments), values_(values) {}

  // The format is used again while values are left, if it takes any.
  Outcome run(std::string_view format) {
    constexpr size_t kFlushAt = 65536;
    for (; print_once(format) && used_ > 0 && used_ < values_.size(); next_ = used_ = 0) {
      values_ = values_.subspan(used_);
      if (shell_.output.pending().size() > kFlushAt && !shell_.light_subshell) shell_.output.flush();
    }
    return outcome_;
  }

 private:
  // Returns false if the output is to stop.
  bool print_once(std::string_view format) {
    while (!format.empty()) {
      const char c = format[0];
      format.remove_prefix(1);
      if (c == '\\') {
        if (format.starts_with('c')) return false;
        decode_escape(format, EscapeStyle::kFormat, out_);
      } else if (c != '%') {
        out_.push_back(c);
      } else if (format.starts_with('%')) {
        format.remove_prefix(1);
        out_.push_back('%');
      } else if (!convert(format)) {
        return false;
      }
    }
    return true;
  }

  static int take_digits(const char*& at) {
    int64_t number = 0;
    for (; is_digit(*at); ++at) number = std::min<int64_t>(number * 10 + (*at - '0'), INT_MAX);
    return static_cast<int>(number);
  }

  // The n of `n$`, or 0.
  static int take_position(const char*& at) {
    const char* end = at;
    const int position = take_digits(end);
    if (position == 0 || *end != '$') return 0;
    at = end + 1;
    return position;
  }

  std::string_view take_value(int position) {
    next_ = position > 0 ? position : next_ + 1;
    used_ = std::max(used_, next_);
    return next_ <= values_.size() ? values_[next_ - 1] : kMissing;
  }

  int take_size(const char*& at) {
    if (*at != '*') return take_digits(at);
    return static_cast<int>(
        std::clamp<int64_t>(integer(take_value(take_position(++at)), true), -INT_MAX, INT_MAX));
  }

  // `format` is just past the `%`, and followed by a NUL.
  bool convert(std::string_view& format) {
    const char* at = format.data();
    const int position = take_position(at);
    Conversion conversion{.precision = -1};
    for (char* flag = conversion.flags; *at == '-' || *at == '0' || *at == '+' || *at == ' ' || *at == '#';
         ++at) {
      conversion.left_aligns |= *at == '-';
      conversion.pads_with_zeros |= *at == '0';
      if (*at != '-' && *at != '0' && !contains(conversion.flags, *at)) *flag++ = *at;
    }
    conversion.width = take_size(at);
    conversion.left_aligns |= conversion.width < 0;
    conversion.width = std::abs(conversion.width);
    if (*at == '.') conversion.precision = take_size(++at);
    while (*at == 'l' || *at == 'L' || *at == 'h' || *at == 'z' || *at == 'j') ++at;
    conversion.letter = *at;
    const std::string_view whole(format.data() - 1, at - format.data() + 1 + (*at != '\0'));
    format.remove_prefix(whole.size() - 1);

    switch (conversion.letter) {
      case 's':
        pad(conversion, take_value(position));
        return true;
      case 'c':
        conversion.precision = -1;
        pad(conversion, {take_value(position).data(), 1});
        return true;
      case 'b': {
        Buffer text;
        const bool continues = append_escaped(take_value(position), text);
        pad(conversion, text.view());
        return continues;
      }
      default:
        if (contains("diouxXaAeEfFgG", conversion.letter)) {
          return print_number(conversion, take_value(position));
        }
        outcome_ = complain(shell_, arguments_, error(whole, "invalid format"));
        return false;
    }
  }

  void pad(const Conversion& conversion, std::string_view text) {
    if (conversion.precision >= 0) text = text.substr(0, conversion.precision);
    const size_t padding = std::max<size_t>(conversion.width, text.size()) - text.size();
    if (padding > 0 && !conversion.left_aligns) out_.append(padding, ' ');
    out_.append(text);
    if (padding > 0 && conversion.left_aligns) out_.append(padding, ' ');
  }

  bool print_number(const Conversion& conversion, std::string_view value) {
    const bool is_signed = conversion.letter == 'd' || conversion.letter == 'i';
    const bool is_integer = is_signed || contains("ouxX", conversion.letter);
    const long long number = is_integer ? integer(value, is_signed) : 0;
    if (is_signed && !conversion.flags[0] && conversion.precision < 0 &&
        (number >= 0 || !conversion.pads_with_zeros)) {
      const Decimal decimal(number);
      const std::string_view digits = decimal;
      if (conversion.pads_with_zeros && !conversion.left_aligns) {
        out_.append(std::max<size_t>(conversion.width, digits.size()) - digits.size(), '0');
        out_.append(digits);
      } else {
        pad(conversion, digits);
      }
      return true;
    }
    const double real = is_integer ? 0 : floating(value);
    const std::string format = join({"%",
                                     conversion.flags,
                                     conversion.left_aligns ? "-" : "",
                                     conversion.pads_with_zeros ? "0" : "",
                                     "*.*",
                                     is_integer ? "ll" : "",
                                     {&conversion.letter, 1}});
    const size_t room =
        size_t{400} + conversion.width + std::max(conversion.precision, 0);  // 1e308 has 309 digits.
    char* const place = out_.reserve(room);
    const int size =
        is_integer
            ? std::snprintf(place, room, format.c_str(), conversion.width, conversion.precision, number)
            : std::snprintf(place, room, format.c_str(), conversion.width, conversion.precision, real);
    if (size < 0) outcome_ = complain(shell_, arguments_, error("the width or precision is too large"));
    out_.set_size(out_.size() + std::max(size, 0));
    return size >= 0;
  }

  // XCU printf: a leading quote gives the code of the character after it.
  std::optional<char32_t> character_code(std::string_view text) const {
    if (!text.starts_with('\'') && !text.starts_with('"')) return std::nullopt;
    return text.size() == 1 ? 0 : first_character(drop(text, 1), shell_.utf8).value % kStrayByte;
  }

  void check_number(std::string_view text, const char* end) {
    if (errno == ERANGE) outcome_ = complain(shell_, arguments_, error(text, "number out of range"));
    if (*end != '\0' || (text.empty() && text.data() != kMissing)) {
      outcome_ = complain(shell_, arguments_, error(quoted_if_needed(text), "invalid number"));
    }
  }

  int64_t integer(std::string_view text, bool is_signed) {
    if (!text.empty() && text[0] != '0' && text.size() < 10) {
      if (const std::optional<int> count = parse_count(text)) return *count;
    }
    if (const std::optional<char32_t> code = character_code(text)) return *code;
    char* end = nullptr;
    errno = 0;
    const int64_t number = is_signed ? std::strtoll(text.data(), &end, 0)
                                     : static_cast<int64_t>(std::strtoull(text.data(), &end, 0));
    check_number(text, end);
    return number;
  }

  double floating(std::string_view text) {
    if (const std::optional<char32_t> code = character_code(text)) return *code;
    char* end = nullptr;
    errno = 0;
    const double number = std::strtod(text.data(), &end);
    check_number(text, end);
    return number;
  }

  Shell& shell_;
  Buffer& out_;
  Arguments arguments_;
  Arguments values_;
  size_t next_ = 0;  // The position of the latest value taken.
  size_t used_ = 0;  // The highest such position in this use of the format.
  Outcome outcome_;
};

}  // namespace

BuiltinResult echo(Shell& shell, Arguments arguments) {
  Arguments words = arguments.subspan(1);
  bool ends_line = true;
  bool has_escapes = false;
  for (; !words.empty() && words[0].size() > 1 && words[0][0] == '-'; words = words.subspan(1)) {
    if (words[0].find_first_not_of("neE", 1) != std::string_view::npos) break;
    ends_line = ends_line && !contains(words[0], 'n');
    has_escapes = has_escapes || contains(words[0], 'e');
  }
  Buffer& out = shell.output.text;
  for (const std::string_view& word : words) {
    if (&word != words.data()) out.push_back(' ');
    if (!has_escapes) {
      out.append(word);
    } else if (!append_escaped(word, out)) {
      return kSuccess;
    }
  }
  if (ends_line) out.push_back('\n');
  return kSuccess;
}

BuiltinResult printf(Shell& shell, Arguments arguments) {
  const Arguments operands = operands_of(arguments);
  if (operands.empty()) return error("usage: printf format [argument...]");
  return Formatter(shell, arguments, operands.subspan(1)).run(operands[0]);
}

}  // namespace simi::builtins
