// Text as a terminal shows it. It is taken as UTF-8 whatever the locale variables say, because a rescue
// shell has none set and its console speaks UTF-8 all the same.
#pragma once

#include <cstddef>

#include "shell/interactive/editable_text.h"

namespace simi::interactive {

inline constexpr int kUnprintable = -1;

// What the cursor steps over at once: a character with its combining marks, or one unprintable byte.
struct Glyph {
  unsigned size;  // In bytes; 0 at the end of the text.
  int width;      // In columns, or kUnprintable for a control character or a byte that is not UTF-8.
};

// The first glyph of NUL-terminated `text`.
Glyph first_glyph(const char* text);

// Where the glyph before `offset` starts; 0 if there is none.
size_t previous_glyph(const char* text, size_t offset);

constexpr bool is_continuation_byte(int byte) { return (byte & 0xC0) == 0x80; }

// Appends the glyphs that start in the first `size` bytes of NUL-terminated `text`, in a form that
// cannot command the terminal: ^X for a control character and ? for a stray byte. Returns their width.
int append_visible(Text& out, const char* text, size_t size, bool keep_newlines = false);

}  // namespace simi::interactive
