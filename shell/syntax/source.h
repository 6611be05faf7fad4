// Where the parser gets its text.
#pragma once

#include <cstdint>
#include <string_view>

#include "shell/base/result.h"

namespace simi {

// A line of a script file.
struct Place {
  std::string_view file;  // As it was opened; empty for standard input and `-c`.
  uint32_t line;
};

// An escaped character, a quotation, a lone `$` or an expansion. The tree does not keep where these stand.
struct Stretch {
  char opener;
  bool is_expansion;
  uint32_t end;
};

class StretchListener {
 public:
  virtual void note(uint32_t offset, Stretch stretch) = 0;  // Again, if the parser goes back.

 protected:
  ~StretchListener() = default;
};

class Source {
 public:
  // Where the text comes from. A whole file has line 0. Text that a command made, as for `eval`, has that
  // command's place.
  Place origin{};
  bool may_hold_nul = true;  // A source that knows better spares the parser a search of each line.
  StretchListener* listener = nullptr;

  // The next line with its newline, valid until the next call; empty at the end. The parser asks for no line
  // beyond the command in hand. `continues_command` tells a second line of a command from a first.
  virtual Result<std::string_view> next_line(bool continues_command) = 0;

  // Whether it is known, without reading, that no line is left.
  [[nodiscard]] virtual bool is_exhausted() const { return false; }

 protected:
  ~Source() = default;
};

class StringSource : public Source {
 public:
  explicit StringSource(std::string_view text) : rest_(text) {}

  Result<std::string_view> next_line(bool /*continues_command*/) override {
    const size_t newline = rest_.find('\n');
    const std::string_view line(rest_.data(), newline == std::string_view::npos ? rest_.size() : newline + 1);
    rest_.remove_prefix(line.size());
    return line;
  }
  [[nodiscard]] bool is_exhausted() const override { return rest_.empty(); }

 private:
  std::string_view rest_;
};

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

}  // namespace simi
