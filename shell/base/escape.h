// Backslash escapes, as `$'...'`, `echo -e` and `printf` read them.
#pragma once

#include <string_view>

#include "shell/base/buffer.h"

namespace simi {

enum class EscapeStyle {
  kFormat,       // printf's format: up to three octal digits.
  kEcho,         // echo -e and %b: a leading zero does not count among the three.
  kDollarQuote,  // XCU 2.2.4: also \' \" \? and \cX.
};

// Decodes the escape whose backslash came just before `text`, and removes it from `text`.
// An unknown escape gives the backslash and leaves `text` alone.
void decode_escape(std::string_view& text, EscapeStyle style, Buffer& out);

}  // namespace simi
