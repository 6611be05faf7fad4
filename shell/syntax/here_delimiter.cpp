// The word after `<<` (XCU 2.7.4).
#include "shell/base/text.h"
#include "shell/syntax/lexer.h"

namespace simi {

[[gnu::noinline]] bool Lexer::expect_here_document(Redirection& redirection, bool strips_tabs) {
  HereDelimiter delimiter;
  do {
    const char c = skip_blanks();
    const bool may_be_alias = input_.leave_aliases() || follows_blank_alias_;
    follows_blank_alias_ = false;
    if (starts_operator(input_.here()) || c == '<' || c == '>') return false;
    const size_t position = input_.position();
    delimiter = words_.read_delimiter(strips_tabs);
    follows_blank_alias_ = may_be_alias && !delimiter.quoted && substitute_alias(delimiter.text, position);
  } while (follows_blank_alias_);
  // In ash a backquote quotes the delimiter, so that a line which resembles it runs no command.
  if (contains(delimiter.text, '`') && !(environment_ && environment_->is_posix())) delimiter.quoted = true;
  documents_.push_back({&redirection, delimiter});
  last_end_ = input_.offset();
  return true;
}

HereDelimiter WordReader::read_delimiter(bool strips_tabs) {
  const uint32_t line = input_.line();
  const ScopedValue no_expansions(expands_, false);
  Parts parts(stack_);
  read_parts(parts, Context::kWord);
  end_text(parts);
  bool quoted = false;
  for (const WordPart& part : parts.items()) {
    text_.append(part.text());
    quoted = quoted || part.quoted;
  }
  const std::string_view text = arena_->copy(text_.view());
  text_.clear();
  return {text, quoted, strips_tabs, line};
}

// `${ }` and `$( )` hold a word together, though they do not expand (XCU 2.3).
[[gnu::noinline]] void WordReader::read_dollar_as_text(Parts& parts, size_t start) {
  end_text(parts);
  const size_t count = parts.size();
  const ScopedValue as_expansion(expands_, true);
  input_.go_back_to(start);
  read_dollar(parts, Context::kWord);
  parts.truncate(count);
  add_text(parts, input_.text_since(start), false);
}

}  // namespace simi
