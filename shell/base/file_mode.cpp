#include "shell/base/file_mode.h"

#include "shell/base/text.h"

namespace simi {

std::optional<mode_t> parse_octal_mode(std::string_view text) {
  mode_t mode = 0;
  for (const char c : text) {
    if (digit_value(c) >= 8 || (mode = mode * 8 + digit_value(c)) > 07777) return std::nullopt;
  }
  return text.empty() ? std::nullopt : std::optional(mode);
}

std::optional<mode_t> apply_symbolic_mode(CString text, mode_t permissions, mode_t mask) {
  constexpr mode_t kEveryone = 0111;  // Times one digit of permissions, that digit for all three classes.
  const mode_t initial = permissions;
  const char* at = text.c_str();
  do {
    mode_t who = 0;
    for (; contains("ugoa", *at); ++at) who |= *at == 'a' ? 0777 : 7U << 3 * kModeClasses.find(*at);
    const mode_t affected = who == 0 ? ~mask & 0777 : who;
    if (who == 0) who = 0777;
    if (!contains("+-=", *at)) return std::nullopt;
    while (contains("+-=", *at)) {
      const char operation = *at++;
      mode_t digit = 0;
      if (contains(kModeClasses, *at)) {
        digit = permissions >> 3 * kModeClasses.find(*at++) & 7;
      } else {
        for (; contains("rwxXst", *at); ++at) {
          digit |= contains(kModePermissions, *at) ? 1U << kModePermissions.find(*at)
                                                   : *at == 'X' && (initial & kEveryone);
        }
      }
      const mode_t bits = digit * kEveryone & affected;
      permissions = operation == '+'   ? permissions | bits
                    : operation == '-' ? permissions & ~bits
                                       : (permissions & ~who) | bits;
    }
  } while (*at++ == ',');
  return at[-1] == '\0' ? std::optional(permissions) : std::nullopt;
}

}  // namespace simi
