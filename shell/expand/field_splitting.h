// Field splitting (XCU 2.6.5), for expansions and for `read`.
#pragma once

#include <cstddef>

#include "shell/pattern/mask.h"
#include "shell/state/separators.h"

namespace simi {

class FieldSplitter {
 public:
  FieldSplitter(MaskedText input, const Separators& separators, bool utf8)
      : input_(input), separators_(separators), utf8_(utf8) {}

  // Passes over what cannot begin a field, and tells whether one follows.
  bool has_next();
  // The next field, placeholders included. It passes over the field's delimiter.
  MaskedText next();
  // As `read` gives it to its last variable: the one field that is left, or all that is left but white space
  // at the end.
  MaskedText rest();

 private:
  [[nodiscard]] bool is_white_space(size_t at) const {
    return separators_.kind_of(input_.text[at]) == Separators::kWhiteSpace && input_.at(at) == kSplittable;
  }
  // The size of the separator at a position, or 0.
  [[nodiscard]] size_t separator_size(size_t at) const;

  MaskedText input_;
  const Separators& separators_;
  bool utf8_;
  size_t position_ = 0;
};

}  // namespace simi
