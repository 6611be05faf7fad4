#include "shell/syntax/lexer.h"

#include <array>
#include <cstdlib>

#include "shell/base/rare.h"
#include "shell/base/text.h"

namespace simi {
namespace {

constexpr char kSpellings[][12] = {
    "end of file", "newline", ";",    "&",  "&&",   "||",   "|",    "(",        ")",  ";;",
    ";&",          "",        "word", "!",  "{",    "case", "for",  "function", "if", "until",
    "while",       "in",      "}",    "do", "done", "elif", "else", "esac",     "fi", "then",
};

// A reserved word takes no memory in the tree.
constexpr auto kSpelledParts = [] {
  std::array<WordPart, std::size(kSpellings)> parts{};
  for (size_t kind = 0; kind < parts.size(); ++kind) {
    const auto size = static_cast<uint32_t>(std::string_view(kSpellings[kind]).size());
    parts[kind] = {PartKind::kLiteral, false, size, {kSpellings[kind]}};
  }
  return parts;
}();

// A perfect hash of the reserved words: the table below does not compile if two collide.
constexpr size_t slot_of(std::string_view text) {
  return (static_cast<unsigned char>(text.front()) * 1U + static_cast<unsigned char>(text.back()) * 10U +
          text.size()) %
         64;
}

constexpr auto kReservedWords = [] {
  std::array<TokenKind, 64> table{};
  for (auto kind = static_cast<size_t>(TokenKind::kBang); kind < std::size(kSpellings); ++kind) {
    TokenKind& slot = table[slot_of(kSpellings[kind])];
    if (slot != TokenKind::kEnd) std::abort();
    slot = static_cast<TokenKind>(kind);
  }
  return table;
}();

[[gnu::always_inline]] inline TokenKind classify(std::string_view text) {
  if (text.empty() || text.size() > 8) return TokenKind::kWord;
  const TokenKind kind = kReservedWords[slot_of(text)];
  const char* spelling = kSpellings[static_cast<size_t>(kind)];
  for (const char c : text) {
    if (c != *spelling++) return TokenKind::kWord;
  }
  return *spelling == '\0' ? kind : TokenKind::kWord;
}

[[gnu::always_inline]] inline char skip_plain_blanks(Input& input) {
  char c;
  while (is_blank(c = input.peek())) {
    const char* end = input.here() + 1;
    while (is_blank(*end)) ++end;
    input.advance(end - input.here());
    if (*end != Input::kEnd) return *end;
  }
  return c;
}

}  // namespace

std::string_view spelling_of(TokenKind kind) { return kSpellings[static_cast<size_t>(kind)]; }

bool is_reserved_word(std::string_view text) { return classify(text) != TokenKind::kWord; }

void Lexer::start_command() {
  has_token_ = false;
  follows_blank_alias_ = false;
  documents_.clear();
}

char Lexer::skip_blanks() {
  for (;;) {
    const char c = skip_plain_blanks(input_);
    if (c == '#') {
      const std::string_view comment = input_.rest_of_line();
      input_.advance(comment.size() - (comment.back() == '\n'));
    } else if (c == '\\' && input_.here()[1] == '\n') {
      input_.advance(2);
    } else {
      return c;
    }
  }
}

[[gnu::noinline]] void Lexer::read_token() {
  bool may_be_alias;
  do {
    char c = skip_plain_blanks(input_);
    if (c == '#' || c == '\\') c = skip_blanks();
    may_be_alias = input_.leave_aliases() || follows_blank_alias_;
    follows_blank_alias_ = false;
    const uint32_t line = input_.line();
    const size_t position = input_.position();
    int fd = -1;
    bool is_operator = starts_operator(input_.here());
    if (const std::string_view plain = is_operator ? std::string_view() : words_.read_plain_word();
        !plain.empty()) {
      const Span span = input_.span_since(position);
      token_.kind = classify(plain);
      token_.word =
          token_.kind == TokenKind::kWord
              ? words_.make_word(plain, span)
              : Word{.first = &kSpelledParts[static_cast<size_t>(token_.kind)], .count = 1, .span = span};
    } else if (!is_operator) {
      // Reading a word may run the parser, and so this function, again: the token is filled in afterwards.
      const Word word = words_.read_word();
      token_.word = word;
      token_.kind = classify(word.bare_text());
      c = *input_.here();
      if (c == '<' || c == '>') fd = parse_count(word.bare_text()).value_or(-1);
      is_operator = fd >= 0;
    }
    token_.line = line;
    token_.position = position;
    if (is_operator) {
      token_.kind = read_operator(c);
      if (fd >= 0) token_.fd = fd;
      token_.word = {.span = input_.span_since(position)};
      if (token_.kind <= TokenKind::kNewline && documents_.size() > outer_documents_) read_here_documents();
    }
    if (input_.error()) token_.kind = TokenKind::kEnd;
    has_token_ = true;
    token_.may_be_alias = may_be_alias;
  } while (token_.kind == TokenKind::kWord && substitute_after_blank());
}

[[gnu::always_inline]] inline TokenKind Lexer::read_operator(char c) {
  if (c == Input::kEnd) return TokenKind::kEnd;
  input_.advance();
  if (c == '\n') return TokenKind::kNewline;
  switch (c) {
    case '(':
      return TokenKind::kOpenParenthesis;
    case ')':
      return TokenKind::kCloseParenthesis;
    case ';':
      return input_.accept(';')   ? TokenKind::kCaseBreak
             : input_.accept('&') ? TokenKind::kCaseFallThrough
                                  : TokenKind::kSemicolon;
    case '|':
      return input_.accept('|') ? TokenKind::kOr : TokenKind::kPipe;
    case '&':
      if (input_.accept('&')) return TokenKind::kAnd;
      if ((environment_ && environment_->is_posix()) || input_.peek_joined() != '>') {
        return TokenKind::kAmpersand;
      }
      input_.advance();
      [[fallthrough]];
    default:
      read_redirection(c);
      return TokenKind::kRedirection;
  }
}

SIMI_RARE void Lexer::read_redirection(char c) {
  using enum RedirectionKind;
  token_.fd = c == '<' ? 0 : 1;
  if (c == '&') {
    token_.redirection = kBothOutputs;
  } else if (input_.accept('&')) {
    token_.redirection = c == '<' ? kDuplicateInput : kDuplicateOutput;
  } else if (input_.accept('>')) {
    token_.redirection = c == '<' ? kReadWrite : kAppend;
  } else if (c == '>') {
    token_.redirection = input_.accept('|') ? kClobber : kOutput;
  } else if (!input_.accept('<')) {
    token_.redirection = kInput;
  } else {
    token_.redirection = input_.accept('<') ? kHereString : kHereDocument;
    token_.strips_tabs = token_.redirection == kHereDocument && input_.accept('-');
  }
}

SIMI_RARE void Lexer::read_here_documents() {
  // A body may hold commands, and parsing those overwrites the token.
  const ScopedValue keep_token(token_, token_);
  const ScopedValue keep_end(last_end_, last_end_);
  const size_t count = documents_.size();
  for (size_t i = outer_documents_; i < count; ++i) {
    const PendingDocument document = documents_[i];
    document.redirection->target = words_.read_here_document(document.delimiter);
  }
  documents_.cut_at(documents_.data() + outer_documents_);
}

// The first word of the value is in its turn a candidate (XCU 2.3.1).
bool Lexer::substitute_after_blank() {
  follows_blank_alias_ = token_.may_be_alias && substitute_alias();
  return follows_blank_alias_;
}

bool Lexer::substitute_alias(std::string_view name, size_t position) {
  if (!environment_ || name.empty()) return false;
  const std::optional<std::string_view> value = environment_->find_alias(name);
  if (!value || !input_.substitute_alias(name, position, *value)) return false;
  has_token_ = false;
  return true;
}

}  // namespace simi
