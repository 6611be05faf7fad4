// The characters of IFS, in a form that field splitting can test byte by byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "shell/base/buffer.h"

namespace simi {

class Separators {
 public:
  static constexpr const char* kDefault = " \t\n";

  enum Kind : uint8_t {
    kNone,
    kWhiteSpace,
    kOther,
    kBeyondAscii,  // A byte of IFS that, in UTF-8, separates only as part of its whole character.
  };

  // Null data stands for an unset IFS.
  void set(std::string_view ifs);

  [[nodiscard]] Kind kind_of(char c) const { return kinds_[static_cast<unsigned char>(c)]; }
  [[nodiscard]] bool holds_character(char32_t c) const;
  // What joins the parameters in "$*".
  [[nodiscard]] std::string_view first(bool utf8) const;

 private:
  Buffer ifs_;
  Kind kinds_[256] = {};
};

}  // namespace simi
