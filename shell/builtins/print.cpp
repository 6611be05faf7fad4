// echo and printf.
#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "shell/base/escape.h"
#include "shell/base/rare.h"
#include "shell/base/text.h"
#include "shell/base/utf8.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/builtins/number_format.h"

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

class Formatter {
 public:
  Formatter(Call& call, Arguments values) : call_(call), out_(call.output), values_(values) {}

  // The format is used again while values are left, if it takes any.
  Outcome run(CString format) {
    for (; print_once(format) && used_ > 0 && used_ < values_.size() && out_.result(); next_ = used_ = 0) {
      values_ = values_.subspan(used_);
    }
    return outcome_;
  }

 private:
  // Returns false if the output is to stop.
  bool print_once(CString format) {
    while (!format.empty()) {
      const char c = format[0];
      format.remove_prefix(1);
      if (c == '\\') {
        if (format.starts_with('c')) return false;
        decode_escape(format, EscapeStyle::kFormat, out_.buffer());
      } else if (c != '%') {
        out_.put(c);
      } else if (format.starts_with('%')) {
        format.remove_prefix(1);
        out_.put('%');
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

  CString take_value(int position) {
    next_ = position > 0 ? position : next_ + 1;
    used_ = std::max(used_, next_);
    return next_ <= values_.size() ? values_[next_ - 1] : CString(kMissing);
  }

  int take_size(const char*& at) {
    if (*at != '*') return take_digits(at);
    return static_cast<int>(
        std::clamp<int64_t>(integer(take_value(take_position(++at)), true), -INT_MAX, INT_MAX));
  }

  // `format` is just past the `%`.
  bool convert(CString& format) {
    const char* at = format.c_str();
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
        pad(conversion, {take_value(position).c_str(), 1});
        return true;
      case 'b': {
        Buffer text;
        const bool continues = append_escaped(take_value(position), text);
        pad(conversion, text.view());
        return continues;
      }
      default:
        if (contains("diouxX", conversion.letter)) {
          // In ash a missing integer is as bad as an empty one, and scripts test for a number in that way.
          CString value = take_value(position);
          if (value.data() == kMissing && !call_.state.options.posix) value = "";
          print_integer(out_, conversion, integer(value, contains("di", conversion.letter)));
        } else if (contains("aAeEfFgG", conversion.letter)) {
          print_real(out_, conversion, floating(take_value(position)));
        } else {
          outcome_ = call_.complain(error(whole, "invalid format"));
          return false;
        }
        return true;
    }
  }

  void pad(const Conversion& conversion, std::string_view text) {
    if (conversion.precision >= 0) text = text.substr(0, conversion.precision);
    const size_t padding = std::max<size_t>(conversion.width, text.size()) - text.size();
    if (!conversion.left_aligns) out_.repeat(' ', padding);
    out_.write(text);
    if (conversion.left_aligns) out_.repeat(' ', padding);
  }

  // XCU printf: a leading quote gives the code of the character after it.
  std::optional<char32_t> character_code(std::string_view text) const {
    if (!text.starts_with('\'') && !text.starts_with('"')) return std::nullopt;
    return text.size() == 1 ? 0 : first_character(drop(text, 1), call_.state.utf8).value % kStrayByte;
  }

  SIMI_RARE void check_number(std::string_view text, const char* end, bool is_out_of_range) {
    if (is_out_of_range) outcome_ = call_.complain(error(text, "number out of range"));
    if (*end != '\0' || (text.empty() && text.data() != kMissing)) {
      outcome_ = call_.complain(error(quoted_if_needed(text), "invalid number"));
    }
  }

  int64_t integer(CString text, bool is_signed) {
    if (!text.empty() && text[0] != '0' && text.size() < 10) {
      if (const std::optional<int> count = parse_count(text)) return *count;
    }
    if (const std::optional<char32_t> code = character_code(text)) return *code;
    const ScannedInteger number = scan_integer(text.c_str(), is_signed);
    check_number(text, number.end, number.is_out_of_range);
    return number.value;
  }

  SIMI_RARE double floating(CString text) {
    if (const std::optional<char32_t> code = character_code(text)) return *code;
    char* end = nullptr;
    errno = 0;
    const double number = std::strtod(text.c_str(), &end);
    check_number(text, end, errno == ERANGE);
    return number;
  }

  Call& call_;
  Output& out_;
  Arguments values_;
  size_t next_ = 0;  // The position of the latest value taken.
  size_t used_ = 0;  // The highest such position in this use of the format.
  Outcome outcome_;
};

}  // namespace

BuiltinResult echo(Call& call, Arguments arguments) {
  Arguments words = arguments.subspan(1);
  bool ends_line = true;
  bool has_escapes = false;
  for (; !words.empty() && words[0].size() > 1 && words[0][0] == '-'; words = words.subspan(1)) {
    if (words[0].find_first_not_of("neE", 1) != std::string_view::npos) break;
    ends_line = ends_line && !contains(words[0], 'n');
    has_escapes = has_escapes || contains(words[0], 'e');
  }
  for (const CString& word : words) {
    if (&word != words.data()) call.output.put(' ');
    Buffer decoded;
    const bool continues = !has_escapes || append_escaped(word, decoded);
    call.output.write(has_escapes ? decoded.view() : std::string_view(word));
    if (!continues) return kSuccess;
  }
  if (ends_line) call.output.put('\n');
  return kSuccess;
}

BuiltinResult printf(Call& call, Arguments arguments) {
  const Arguments operands = operands_of(arguments);
  if (operands.empty()) return error("usage: printf format [argument...]");
  return Formatter(call, operands.subspan(1)).run(operands[0]);
}

}  // namespace simi::builtins
