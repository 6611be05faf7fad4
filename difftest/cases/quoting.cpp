// The half of text.h that needs no library, because the stand-in program is built from it too.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <stdexcept>

#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

char take(std::string_view& text) {
  if (text.empty()) throw std::runtime_error("a quote is not closed, or a backslash has nothing after it");
  const char first = text.front();
  text.remove_prefix(1);
  return first;
}

char take_escape(std::string_view& text) {
  const char letter = take(text);
  if (letter == 'n') return '\n';
  if (letter == 't') return '\t';
  if (letter == 'r') return '\r';
  if (letter == '\\' || letter == '\'' || letter == '"') return letter;
  if (letter != 'x') throw std::runtime_error("unknown escape \\" + printable({&letter, 1}) + " in $'...'");
  unsigned byte = 0;
  const std::string_view digits = text.substr(0, 2);
  const char* end = std::from_chars(digits.begin(), digits.end(), byte, 16).ptr;
  if (end == digits.begin()) throw std::runtime_error("\\x needs a hexadecimal number");
  text.remove_prefix(end - digits.begin());
  return static_cast<char>(byte);
}

void take_double_quoted(std::string_view& text, std::string& word) {
  for (char next = take(text); next != '"'; next = take(text)) {
    const bool escapes = next == '\\' && text.substr(0, 1).find_first_of("\"\\$`") == 0;
    word += escapes ? take(text) : next;
  }
}

// The length of the UTF-8 character that `bytes` opens with; 0 if it is malformed, a control or barred from
// XML.
std::size_t printable_length(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || bytes.size() < length) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : bytes.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  const char32_t least = length == 2 ? 0xA0 : length == 3 ? 0x800 : 0x10000;
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  const bool invisible =
      code == 0xFEFF || code == 0xFFFE || code == 0xFFFF || (code >= 0x2028 && code <= 0x202E);
  return code < least || code > 0x10FFFF || surrogate || invisible ? 0 : length;
}

std::string escape(char byte) {
  if (byte == '\n') return "\\n";
  if (byte == '\t') return "\\t";
  if (byte == '\r') return "\\r";
  constexpr std::string_view kDigits = "0123456789abcdef";
  return {'\\', 'x', kDigits[byte >> 4 & 15], kDigits[byte & 15]};
}

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.push_back(line);
  }
  return lines;
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  std::string word;
  while (!text.empty() && kBlanks.find(text.front()) == std::string_view::npos) {
    char next = take(text);
    if (next == '\'') {
      while ((next = take(text)) != '\'') word += next;
    } else if (next == '$' && text.starts_with('\'')) {
      take(text);
      while ((next = take(text)) != '\'') word += next == '\\' ? take_escape(text) : next;
    } else if (next == '"') {
      take_double_quoted(text, word);
    } else {
      word += next == '\\' ? take(text) : next;
    }
  }
  return word;
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  while (!trim(text).empty()) words.push_back(take_word(text));
  return words;
}

std::string quote_word(std::string_view word) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::string_view("%+,-./:=@_").find(byte) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  const bool needs_escapes = printable(word) != word;
  std::string inner;
  for (const char byte : word) {
    if (needs_escapes && (byte == '\\' || byte == '\'')) inner += '\\';
    if (!needs_escapes && byte == '\'') inner += "'\\'";
    inner += byte;
  }
  return (needs_escapes ? "$'" : "'") + printable(inner) + '\'';
}

std::string quote_words(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(quote_word(word));
  return line;
}

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::size_t length = printable_length(bytes);
    text += length > 0 ? bytes.substr(0, length) : escape(bytes.front());
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

}  // namespace simi::difftest
