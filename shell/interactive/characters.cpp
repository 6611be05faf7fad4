#include "shell/interactive/characters.h"

#include <cstring>

#include "shell/base/utf8.h"
#include "shell/interactive/width_table.h"

namespace simi::interactive {
namespace {

// The C1 controls and stray bytes lie outside the table.
int width_of(unsigned code) {
  code -= kFirstInWidthTable;
  unsigned run = 0;
  for (unsigned char byte : kWidthRuns) {
    run = run << 7 | (byte & 0x7F);
    if (byte & 0x80) continue;
    if (code < run / 4) return run % 4;
    code -= run / 4;
    run = 0;
  }
  return kUnprintable;
}

Glyph measure_character(const char* text) {
  const unsigned char lead = *text;
  if (lead < 0x80) return {lead != 0, lead >= ' ' && lead != 0x7F ? 1 : kUnprintable};
  const Character character = decode_utf8({text, strnlen(text, 4)});
  const int width = width_of(character.value);
  return {width == kUnprintable ? 1 : character.size, width};
}

}  // namespace

Glyph first_glyph(const char* text) {
  Glyph glyph = measure_character(text);
  while (glyph.width != kUnprintable) {
    const Glyph mark = measure_character(text + glyph.size);
    if (mark.width != 0) break;
    glyph.size += mark.size;
  }
  return glyph;
}

size_t previous_glyph(const char* text, size_t offset) {
  // An ASCII byte always starts a glyph, so reading forwards from one agrees with the display.
  size_t start = offset;
  while (start > 0 && (text[--start] & 0x80)) {
  }
  for (size_t next = start; next < offset; next += first_glyph(text + next).size) start = next;
  return start;
}

int append_visible(Text& out, const char* text, size_t size, bool keep_newlines) {
  int width = 0;
  for (const char* end = text + size; text < end;) {
    const Glyph glyph = first_glyph(text);
    if (glyph.width != kUnprintable || (keep_newlines && *text == '\n')) {
      out.append({text, glyph.size});
      width += glyph.width;
    } else if (*text & 0x80) {
      out.append('?');
      width += 1;
    } else {
      out.append('^');
      out.append(static_cast<char>(*text ^ 0x40));
      width += 2;
    }
    text += glyph.size;
  }
  return width;
}

}  // namespace simi::interactive
