// What stands between `[[` and `]]`. It becomes the words of a simple command, and `test` gives them meaning.
#include "shell/base/text.h"
#include "shell/syntax/parser.h"

namespace simi {

// Some operators are words. Without its `]]` the command fails when it runs, as in ash.
[[gnu::noinline]] void Parser::conditional_words(Pile<Word>& words) {
  using enum TokenKind;
  const Opening opening{"[[", input_.line()};
  if (lexer_.peek().kind == kOpenParenthesis && *input_.here() == ')') return;  // It names a function.
  size_t open_groups = 0;
  for (bool starts_test = true;;) {
    if (lexer_.peek().kind == kNewline && (starts_test || open_groups > 0 || lexer_.conditional_goes_on())) {
      skip_newlines();
    }
    const Token& token = lexer_.peek();
    const bool is_connective = token.kind == kAnd || token.kind == kOr;
    const bool opens = token.kind == kOpenParenthesis && starts_test;
    const bool closes = token.kind == kCloseParenthesis && !starts_test && open_groups > 0;
    const bool ends = token.word.bare_text() == "]]";
    if (token.is_word() && !(ends && open_groups > 0)) {
      words.push(token.word);
    } else if (is_connective || opens || closes) {
      words.push(words_.make_word(spelling_of(token.kind), token.word.span));
    } else if (const std::string_view text = input_.text_since(token.position); text == "<" || text == ">") {
      words.push(words_.make_word(text, token.word.span));
    } else {
      // A stray parenthesis is left to the caller, for whom it is a syntax error.
      if (open_groups > 0) unexpected(starts_test ? "a test" : "\")\"", &opening);
      return;
    }
    lexer_.consume();
    if (ends) return;
    if (opens) ++open_groups;
    if (closes) --open_groups;
    const Word& word = words.items().back();
    const std::string_view text = word.is_literal() ? word.first->text() : "";
    if (text == "=~" && !starts_test) lexer_.expect_regular_expression();
    starts_test = is_connective || (starts_test && (text == "!" || text == "("));
  }
}

bool Lexer::conditional_goes_on() {
  const size_t position = input_.position();
  char c;
  while ((c = skip_blanks()) == '\n') input_.advance();
  const bool goes_on = contains("]&|", c) && input_.here()[1] == c;
  input_.go_back_to(position);
  return goes_on;
}

void Lexer::expect_regular_expression() {
  if (skip_blanks() != '(' && starts_operator(input_.here())) return;
  const size_t position = input_.position();
  const uint32_t line = input_.line();
  const Word word = words_.read_regular_expression();
  const TokenKind kind = input_.error() ? TokenKind::kEnd : TokenKind::kWord;
  token_ = {.kind = kind, .line = line, .position = position, .word = word};
  has_token_ = true;
}

Word WordReader::read_regular_expression() {
  const size_t begin = input_.position();
  const uint32_t line = input_.line();
  Parts parts(stack_);
  for (size_t open = 0;; input_.advance()) {
    const char c = read_parts(parts, Context::kWord);
    if (c == Input::kEnd && open > 0) input_.fail_unclosed("\")\"", "\"(\"", line);
    const bool is_text = open > 0 || c == '(' || (c == '|' && input_.here()[1] != '|');
    if (c == Input::kEnd || !is_text) return finish(parts, begin, true);
    if (c == '(') ++open;
    if (c == ')') --open;
    add_text(parts, {&c, 1}, false);
  }
}

}  // namespace simi
