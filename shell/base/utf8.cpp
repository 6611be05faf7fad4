#include "shell/base/utf8.h"

#include <clocale>
#include <utility>

#include "shell/base/text.h"

namespace simi {

Character decode_utf8(std::string_view text) {
  constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const Character stray{kStrayByte + lead, 1};
  const unsigned size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return stray;
  char32_t value = lead & (0x7f >> size);
  for (unsigned i = 1; i < size; ++i) {
    if ((text[i] & 0xc0) != 0x80) return stray;
    value = value << 6 | (text[i] & 0x3f);
  }
  const bool is_surrogate = value >= 0xd800 && value <= 0xdfff;
  return value < kSmallest[size] || value > 0x10ffff || is_surrogate ? stray : Character{value, size};
}

Character decode_last_utf8(std::string_view text) {
  for (unsigned size = 2; size <= 4 && size <= text.size(); ++size) {
    const Character candidate = decode_utf8(drop(text, text.size() - size));
    if (candidate.size == size) return candidate;
  }
  return decode_utf8(drop(text, text.size() - 1));
}

size_t count_characters(std::string_view text, bool utf8) {
  if (!utf8) return text.size();
  size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(first_character(text, true).size);
  return count;
}

size_t size_of_characters(std::string_view text, size_t count, bool utf8) {
  if (!utf8 || count >= text.size()) return count < text.size() ? count : text.size();
  size_t size = 0;
  for (; count > 0 && size < text.size(); --count) size += first_character(drop(text, size), true).size;
  return size;
}

// musl classifies by Unicode in any locale, and its setlocale would add 3 kB.
void set_library_encoding([[maybe_unused]] bool utf8) {
#ifdef __GLIBC__
  static bool current = false;
  if (std::exchange(current, utf8) != utf8) std::setlocale(LC_CTYPE, utf8 ? "C.UTF-8" : "C");
#endif
}

}  // namespace simi
