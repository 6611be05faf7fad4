#include "difftest/generate/quoting.h"

#include <fmt/core.h>

#include <cctype>

namespace simi::difftest {

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string single_quoted(std::string_view text) {
  std::string word = "'";
  for (char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

std::string double_quoted(std::string_view text) { return '"' + escaped(text, "$`\"\\") + '"'; }

std::string dollar_quoted(std::string_view text) {
  std::string word = "$'";
  for (unsigned char c : escaped(text, "'\\")) {
    word += std::isprint(c) ? std::string(1, c) : fmt::format("\\{:03o}", c);
  }
  return word + "'";
}

std::string backslash_quoted(std::string_view text) {
  if (text.empty()) return "''";
  std::string word;
  for (unsigned char c : text) {
    if (c == '\n') {
      word += "'\n'";
      continue;
    }
    if (!std::isalnum(c)) word += '\\';
    word += c;
  }
  return word;
}

std::string backquoted(std::string_view script) { return '`' + escaped(script, "$`\\") + '`'; }

}  // namespace simi::difftest
