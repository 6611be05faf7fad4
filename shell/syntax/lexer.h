// Token recognition (XCU 2.3), with alias substitution and the reading of pending here-documents.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "shell/base/list.h"
#include "shell/syntax/input.h"
#include "shell/syntax/tree.h"
#include "shell/syntax/word_reader.h"

namespace simi {

// What the running shell contributes to parsing. It is asked afresh for each token.
class ParseEnvironment {
 public:
  [[nodiscard]] virtual std::optional<std::string_view> find_alias(std::string_view name) const = 0;
  // Under `set -o posix`, `&>` is two operators.
  [[nodiscard]] virtual bool is_posix() const = 0;

 protected:
  ~ParseEnvironment() = default;
};

enum class TokenKind : uint8_t {
  kEnd,
  kNewline,
  kSemicolon,
  kAmpersand,
  kAnd,
  kOr,
  kPipe,
  kOpenParenthesis,
  kCloseParenthesis,
  kCaseBreak,
  kCaseFallThrough,
  kRedirection,
  kWord,
  // Words that are reserved where the grammar allows one, and ordinary elsewhere.
  kBang,
  kOpenBrace,
  kCase,
  kFor,
  kFunction,
  kIf,
  kUntil,
  kWhile,
  kIn,
  // Those that end a list.
  kCloseBrace,
  kDo,
  kDone,
  kElif,
  kElse,
  kEsac,
  kFi,
  kThen,
};

std::string_view spelling_of(TokenKind kind);
bool is_reserved_word(std::string_view text);

[[gnu::always_inline]] inline bool starts_operator(const char* text) {
  switch (text[0]) {
    case '<':
    case '>':
      return text[1] != '(';
    case Input::kEnd:
    case '\n':
    case ';':
    case '&':
    case '|':
    case '(':
    case ')':
      return true;
    default:
      return false;
  }
}

struct Token {
  TokenKind kind;
  RedirectionKind redirection;
  bool strips_tabs;
  bool may_be_alias;  // It follows an alias that ends with a blank.
  int fd;
  uint32_t line;
  size_t position;
  Word word;  // Its span is that of any token.

  [[nodiscard]] bool is_word() const { return kind >= TokenKind::kWord; }
};

class Lexer : Pinned {
 public:
  Lexer(Input& input, WordReader& words, const ParseEnvironment* environment)
      : input_(input), words_(words), environment_(environment) {}

  void start_command();

  // A token is read only when it is asked for, so no line is fetched beyond the command's last.
  [[gnu::always_inline]] const Token& peek() {
    if (!has_token_) read_token();
    return token_;
  }
  // As peek, where a command name may stand.
  const Token& peek_command() {
    while (peek().kind == TokenKind::kWord && substitute_alias()) {
    }
    return token_;
  }
  // As peek, where no word is reserved.
  const Token& peek_argument() {
    while (peek().kind > TokenKind::kWord && substitute_after_blank()) {
    }
    return token_;
  }
  void consume() {
    has_token_ = false;
    last_end_ = token_.word.span.end;
  }
  // Where the last consumed token ended.
  [[nodiscard]] uint32_t last_end() const { return last_end_; }

  // Reads the delimiter after `<<`; the body will be stored after the next newline.
  bool expect_here_document(Redirection& redirection, bool strips_tabs);
  // Reads the next token as the operand of `=~`, which may hold parentheses and `|`.
  void expect_regular_expression();
  // After a newline inside `[[ ]]`: whether what comes next can only continue the expression.
  bool conditional_goes_on();

  // A newline inside $( ) does not begin the here-documents that are pending outside it.
  class NestedScope : ScopedValue<size_t> {
   public:
    explicit NestedScope(Lexer& lexer) : ScopedValue(lexer.outer_documents_, lexer.documents_.size()) {}
  };

 private:
  struct PendingDocument {
    Redirection* redirection;
    HereDelimiter delimiter;
  };

  // Comments and line continuations too. Returns the next character.
  char skip_blanks();
  void read_token();
  TokenKind read_operator(char c);
  void read_redirection(char c);
  void read_here_documents();
  [[gnu::always_inline]] bool substitute_alias() {
    return substitute_alias(token_.word.bare_text(), token_.position);
  }
  bool substitute_alias(std::string_view name, size_t position);
  bool substitute_after_blank();

  Input& input_;
  WordReader& words_;
  const ParseEnvironment* environment_;
  Token token_{};
  bool has_token_ = false;
  bool follows_blank_alias_ = false;
  uint32_t last_end_ = 0;
  List<PendingDocument> documents_;
  size_t outer_documents_ = 0;
};

}  // namespace simi
