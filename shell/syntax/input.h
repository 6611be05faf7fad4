// The characters of the command being parsed: lines fetched on demand, with alias values spliced in, and the
// first error found in them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shell/base/buffer.h"
#include "shell/syntax/pile.h"
#include "shell/syntax/source.h"
#include "shell/syntax/tree.h"

namespace simi {

struct SyntaxError {
  std::string message;
  uint32_t line;
  uint32_t offset;
  int read_error;  // The errno value, if the source could not be read.
};

struct SyntaxWarning {
  std::string message;
  uint32_t line;  // 0 if there is no warning.
};

// Says where the text from `position` up to the next anchor stands in the source.
struct Anchor {
  size_t position;
  uint32_t offset;
  uint32_t line;
};

// The commands between backquotes: a copy without its escapes, and where its pieces came from.
struct Excerpt {
  std::string_view text;
  std::span<const Anchor> anchors;  // The first is at position 0.
};

class Input : Pinned {
 public:
  // NUL bytes are dropped from the source, which frees the value to mean its end.
  static constexpr char kEnd = '\0';

  Input(Source& source, uint32_t first_line, uint32_t first_offset);

  // Makes the excerpt the text to read. The aliases whose values hold it are not substituted again.
  void load(const Excerpt& excerpt, const Input& outer);

  [[gnu::always_inline]] char peek() {
    const char c = text_.data()[position_];
    return c != kEnd ? c : fetch_line();
  }
  // As peek, but past any line continuations (XCU 2.2.1).
  [[gnu::always_inline]] char peek_joined() {
    const char c = text_.data()[position_];
    return c != '\\' && c != kEnd ? c : skip_continuations();
  }
  [[gnu::always_inline]] bool accept(char c) {
    if (peek_joined() != c) return false;
    ++position_;
    return true;
  }
  void advance(size_t count = 1) { position_ += count; }

  // The text from here on that has been fetched, ended by kEnd. Any peek may move it.
  [[nodiscard]] const char* here() const { return text_.data() + position_; }
  // From here through the next newline; empty at the end.
  std::string_view rest_of_line();

  // Positions count from the start of the complete command, offsets from the start of the source.
  [[nodiscard]] size_t position() const { return position_; }
  void go_back_to(size_t position) { position_ = position; }
  [[nodiscard]] uint32_t offset_of(size_t position) const {
    return outer_ ? offset_in_excerpt(position) : base_offset_ + position;
  }
  [[nodiscard]] uint32_t offset() const { return offset_of(position_); }
  [[nodiscard, gnu::always_inline]] Span span_since(size_t position) const {
    if (outer_) return span_in_excerpt(position);
    return {static_cast<uint32_t>(base_offset_ + position), static_cast<uint32_t>(base_offset_ + position_)};
  }
  [[nodiscard]] uint32_t line() const {
    return position_ >= last_anchor_.position ? last_anchor_.line : anchor_of(position_).line;
  }
  [[nodiscard]] std::string_view text_since(size_t position) const {
    return {text_.data() + position, position_ - position};
  }

  // Forgets the text that has been parsed and, after an error, the rest of its line.
  void start_command();
  // Between two lines of a long command: forgets the text after its first `size` bytes. Later positions go on
  // from there, and nothing may go back to an earlier one.
  void forget_beyond(size_t size);
  [[nodiscard]] bool is_excerpt() const { return outer_ != nullptr; }
  [[nodiscard]] const Place& origin() const { return source_.origin; }
  [[nodiscard]] StretchListener* listener() const { return source_.listener; }
  [[nodiscard]] bool is_exhausted() const { return position_ == text_.size() && source_.is_exhausted(); }

  // Replaces the text from `begin` to here, the name of an alias, and goes back to read the value.
  // Returns false if the name comes from that alias's own value.
  bool substitute_alias(std::string_view name, size_t begin, std::string_view value);
  // To be called at the start of each token: whether the value of an alias just ended with a blank.
  bool leave_aliases() { return !aliases_.empty() && leave_ended_aliases(); }

  // Records the error, unless there is one, and ends the input.
  void fail(Pieces message, uint32_t line);
  void fail(Pieces message);
  // For a construct that met the end of the input.
  void fail_unclosed(std::string_view closer, std::string_view opener, uint32_t opening_line);
  [[nodiscard]] const std::optional<SyntaxError>& error() const { return error_; }
  // Records the first warning of a command.
  void warn(Pieces message, uint32_t line);
  [[nodiscard]] const SyntaxWarning& warning() const { return warning_; }

 private:
  struct ActiveAlias {
    std::string name;
    size_t end;
    bool ends_with_blank;
  };

  [[nodiscard]] const Anchor& anchor_of(size_t position) const;
  [[nodiscard]] uint32_t offset_in_excerpt(size_t position) const;
  [[nodiscard]] Span span_in_excerpt(size_t position) const;
  void add_anchor(const Anchor& anchor);
  char fetch_line();
  char skip_continuations();
  bool leave_ended_aliases();
  // A buffer that has memory always has room for this.
  void terminate() { text_.data()[text_.size()] = kEnd; }

  Source& source_;
  const Input* outer_ = nullptr;  // Null unless the text is an excerpt.
  Buffer text_;
  size_t position_ = 0;
  Anchor last_anchor_;
  Buffer anchor_stack_;
  Pile<Anchor> earlier_anchors_{anchor_stack_};
  uint32_t base_offset_;  // Of position 0, had no text been forgotten.
  uint32_t next_offset_;  // Of the line that is fetched next.
  bool ended_ = false;
  bool starts_with_crlf_ = false;  // The source.
  bool has_crlf_ = false;          // A later line of this command.
  std::vector<ActiveAlias> aliases_;
  std::optional<SyntaxError> error_;
  SyntaxWarning warning_{};
};

}  // namespace simi
