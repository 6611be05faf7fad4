// A view of text that is followed by a NUL, and so can be handed to the system without a copy.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace simi {

class CString : public std::string_view {
 public:
  // No text at all, with null data: the value of what is unset.
  constexpr CString() = default;
  constexpr CString(const char* text) : std::string_view(text) {}
  CString(const std::string& text) : std::string_view(text) {}
  // For whoever has just put the NUL at `text[size]`.
  static constexpr CString terminated(const char* text, size_t size) { return {text, size}; }

  [[nodiscard]] constexpr const char* c_str() const { return data(); }
  // The text from a position that is known to be in range.
  [[nodiscard]] constexpr CString from(size_t position) const {
    return {data() + position, size() - position};
  }

  void remove_suffix(size_t) = delete;

 private:
  constexpr CString(const char* text, size_t size) : std::string_view(text, size) {}
};

}  // namespace simi
