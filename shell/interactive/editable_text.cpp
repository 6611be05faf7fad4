#include "shell/interactive/editable_text.h"

#include <cstring>

namespace simi::interactive {

// Here and in the rest of this folder, noinline is for size: inlining would copy these to every caller, and
// merge the large functions into one whose locals all need long addresses.
[[gnu::noinline]] Text::Text() { clear(); }

[[gnu::noinline]] Text::~Text() = default;

void Text::replace(size_t from, size_t to, std::string_view piece) {
  const size_t rest = size() - to;
  bytes_.reserve(piece.size());
  char* const start = bytes_.data() + from;
  std::memmove(start + piece.size(), bytes_.data() + to, rest);
  piece.copy(start, piece.size());
  bytes_.set_size(from + piece.size() + rest);
  start[piece.size() + rest] = '\0';
}

[[gnu::noinline]] void Text::append(std::string_view piece) { replace(size(), size(), piece); }

[[gnu::noinline]] void Text::append(const char* piece) { append(std::string_view(piece)); }

[[gnu::noinline]] void Text::append(char byte) { append({&byte, 1}); }

[[gnu::noinline]] void Text::assign(std::string_view piece) { replace(0, size(), piece); }

[[gnu::noinline]] void Text::assign(const Text& other) { assign(other.view()); }

[[gnu::noinline]] void Text::truncate(size_t size) { replace(size, this->size(), ""); }

const char* find_text(const char* text, std::string_view wanted) {
  while (std::strncmp(text, wanted.data(), wanted.size()) != 0) {
    if (*text++ == '\0') return nullptr;
  }
  return text;
}

}  // namespace simi::interactive
