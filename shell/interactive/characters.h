// Text as a terminal shows it. It is taken as UTF-8 whatever the locale variables say, because a rescue
// shell has none set and its console speaks UTF-8 all the same.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace simi::interactive {

inline constexpr int kUnprintable = -1;

// What the cursor steps over at once: a character with its combining marks, or one unprintable byte.
struct Glyph {
  unsigned size;  // In bytes; 0 at the end of the text.
  int width;      // In columns, or kUnprintable for a control character or a byte that is not UTF-8.
};

Glyph first_glyph(std::string_view text);

// Where the glyph before `offset` starts; 0 if there is none.
size_t previous_glyph(std::string_view text, size_t offset);

constexpr bool is_ascii(char byte) { return (byte & 0x80) == 0; }
constexpr bool is_continuation_byte(int byte) { return (byte & 0xC0) == 0x80; }

// Appends `text` in a form that cannot command the terminal: ^X for a control character and ? for a stray
// byte. Returns their width.
int append_visible(std::string& out, std::string_view text, bool keep_newlines = false);

}  // namespace simi::interactive
