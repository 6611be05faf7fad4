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

}  // namespace simi::difftest
