#include "shell/state/separators.h"

#include "shell/base/text.h"
#include "shell/base/utf8.h"

namespace simi {

void Separators::set(std::string_view ifs) {
  for (const char c : ifs_.view()) kinds_[static_cast<unsigned char>(c)] = kNone;
  ifs_.clear();
  ifs_.append(ifs.data() ? ifs : kDefault);
  for (const char c : ifs_.view()) {
    kinds_[static_cast<unsigned char>(c)] = (c & 0x80)                 ? kBeyondAscii
                                            : is_blank(c) || c == '\n' ? kWhiteSpace
                                                                       : kOther;
  }
}

bool Separators::holds_character(char32_t c) const {
  for (std::string_view rest = ifs_.view(); !rest.empty();) {
    const Character member = first_character(rest, true);
    if (member.value == c) return true;
    rest.remove_prefix(member.size);
  }
  return false;
}

std::string_view Separators::first(bool utf8) const {
  return slice(ifs_.view(), 0, size_of_characters(ifs_.view(), 1, utf8));
}

}  // namespace simi
