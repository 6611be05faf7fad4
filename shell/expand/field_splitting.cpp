#include "shell/expand/field_splitting.h"

#include "shell/base/text.h"
#include "shell/base/utf8.h"

namespace simi {

size_t FieldSplitter::separator_size(size_t at) const {
  const Separators::Kind kind = separators_.kind_of(input_.text[at]);
  if (kind == Separators::kNone || input_.at(at) != kSplittable) return 0;
  if (kind != Separators::kBeyondAscii || !utf8_) return 1;
  for (size_t back = 1; back < 4 && back <= at; ++back) {
    if (decode_utf8(drop(input_.text, at - back)).size > back) return 0;  // We are inside a character.
  }
  const Character c = decode_utf8(drop(input_.text, at));
  return separators_.holds_character(c.value) ? c.size : 0;
}

bool FieldSplitter::has_next() {
  const size_t size = input_.text.size();
  while (position_ < size && (is_white_space(position_) || input_.at(position_) == kFieldBreak)) ++position_;
  return position_ < size;
}

MaskedText FieldSplitter::next() {
  const size_t size = input_.text.size();
  const size_t begin = position_;
  size_t end = begin;
  for (; end < size; ++end) {
    // Placeholders are NUL bytes, so nearly every byte is passed without a look at its mask.
    const char c = input_.text[end];
    if (separators_.kind_of(c) == Separators::kNone && c != '\0') continue;
    if (input_.at(end) == kFieldBreak || separator_size(end) > 0) break;
  }
  position_ = end;
  while (position_ < size && is_white_space(position_)) ++position_;
  if (position_ < size) position_ += separator_size(position_);
  return input_.slice(begin, end);
}

MaskedText FieldSplitter::rest() {
  has_next();
  const size_t begin = position_;
  const MaskedText field = next();
  if (!has_next()) return field;
  size_t end = input_.text.size();
  while (is_white_space(end - 1)) --end;
  return input_.slice(begin, end);
}

}  // namespace simi
