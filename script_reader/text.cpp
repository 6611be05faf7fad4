#include "script_reader/text.h"

#include <algorithm>

#include "shell/syntax/source.h"

namespace simi::reader {
namespace {

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

bool is_listed(std::string_view list, std::string_view word) {
  if (word.empty()) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
      return word.find(' ') == std::string_view::npos;
  }
  return false;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;
       at += pieces.back().size())
    pieces.push_back(text.substr(at, text.find_first_of(separators, at) - at));
  return pieces;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t end = 0; (end = text.find("\r\n")) != std::string_view::npos; text.remove_prefix(end + 1))
    plain += text.substr(0, end);
  return plain += text;
}

Locator::Locator(std::string_view text)
    : text_(text), offset_(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0) {}

Position Locator::at(std::size_t offset) {
  if (offset < offset_) *this = Locator(text_);
  for (; offset_ < std::min(offset, text_.size()); ++offset_) {
    position_.line += text_[offset_] == '\n';
    position_.column = text_[offset_] == '\n' ? 1 : position_.column + !continues_character(text_[offset_]);
  }
  return position_;
}

std::string_view excerpt_at(std::string_view text, std::size_t offset) {
  text.remove_prefix(std::min(offset, text.size()));
  std::size_t size = 60;
  while (size > 0 && size < text.size() && continues_character(text[size])) --size;
  text = text.substr(0, size);
  text = text.substr(0, text.find_first_of("\r\n"));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

}  // namespace simi::reader
