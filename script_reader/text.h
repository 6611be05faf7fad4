// The text of a script: expressions, lists of words, line ends, and the line and column of an offset.
#pragma once

#include <re2/re2.h>

#include <string>
#include <string_view>
#include <vector>

namespace simi::reader {

// A regular expression over bytes: a script need not be UTF-8.
struct Regex : RE2 {
  Regex(const char* expression) : RE2(expression, Latin1) {}
};

// Whether a list separated by spaces holds `word`.
[[nodiscard]] bool is_listed(std::string_view list, std::string_view word);

[[nodiscard]] inline bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// The pieces between runs of the separators.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// What follows the last slash.
[[nodiscard]] inline std::string_view last_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

// With CRLF made LF.
[[nodiscard]] std::string with_plain_line_ends(std::string_view text);

struct Position {
  std::size_t line = 1;
  std::size_t column = 1;  // In characters. A byte-order mark is none.
};

// Takes linear time in all for offsets that do not decrease.
class Locator {
 public:
  explicit Locator(std::string_view text);
  Position at(std::size_t offset);

 private:
  std::string_view text_;
  std::size_t offset_;
  Position position_;
};

// The start of the rest of the line.
[[nodiscard]] std::string_view excerpt_at(std::string_view text, std::size_t offset);

}  // namespace simi::reader
