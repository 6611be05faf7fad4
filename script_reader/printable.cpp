#include "script_reader/printable.h"

#include "shell/base/utf8.h"

namespace simi::reader {
namespace {

// Not so controls, stray bytes, what cannot be seen, and what is barred from XML.
bool is_printable(char32_t code) {
  const bool invisible =
      code == 0xFEFF || code == 0xFFFE || code == 0xFFFF || (code >= 0x2028 && code <= 0x202E);
  return code >= 0x20 && (code < 0x7F || code >= 0xA0) && code < kStrayByte && !invisible;
}

std::string escape(char byte) {
  if (byte == '\n') return "\\n";
  if (byte == '\t') return "\\t";
  if (byte == '\r') return "\\r";
  constexpr std::string_view kDigits = "0123456789abcdef";
  return {'\\', 'x', kDigits[byte >> 4 & 15], kDigits[byte & 15]};
}

}  // namespace

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const auto [code, size] = decode_utf8(bytes);
    text += is_printable(code) ? bytes.substr(0, size) : escape(bytes.front());
    bytes.remove_prefix(is_printable(code) ? size : 1);
  }
  return text;
}

}  // namespace simi::reader
