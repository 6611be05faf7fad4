#include "shell/interactive/characters.h"

#include "shell/base/text.h"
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

Glyph measure_character(std::string_view text) {
  if (text.empty()) return {0, kUnprintable};
  if (is_ascii(text[0])) return {1, text[0] >= ' ' && text[0] != '\x7F' ? 1 : kUnprintable};
  const Character character = decode_utf8(text);
  const int width = width_of(character.value);
  return {width == kUnprintable ? 1 : character.size, width};
}

}  // namespace

Glyph first_glyph(std::string_view text) {
  Glyph glyph = measure_character(text);
  while (glyph.width != kUnprintable) {
    const Glyph mark = measure_character(drop(text, glyph.size));
    if (mark.width != 0) break;
    glyph.size += mark.size;
  }
  return glyph;
}

size_t previous_glyph(std::string_view text, size_t offset) {
  // An ASCII byte always starts a glyph, so reading forwards from one agrees with the display.
  size_t start = offset;
  while (start > 0 && !is_ascii(text[--start])) {
  }
  for (size_t next = start; next < offset; next += first_glyph(drop(text, next)).size) start = next;
  return start;
}

int append_visible(std::string& out, std::string_view text, bool keep_newlines) {
  int width = 0;
  while (!text.empty()) {
    const Glyph glyph = first_glyph(text);
    if (glyph.width != kUnprintable || (keep_newlines && text[0] == '\n')) {
      out += slice(text, 0, glyph.size);
      width += glyph.width;
    } else if (is_ascii(text[0])) {
      out += '^';
      out += static_cast<char>(text[0] ^ 0x40);
      width += 2;
    } else {
      out += '?';
      width += 1;
    }
    text.remove_prefix(glyph.size);
  }
  return width;
}

}  // namespace simi::interactive
