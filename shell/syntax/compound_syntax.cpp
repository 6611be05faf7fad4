// The grammar of compound commands (XCU 2.9.4) and function definitions (XCU 2.9.5).
#include "shell/base/text.h"
#include "shell/syntax/parser.h"

namespace simi {

// A list that is not empty, and the token that ends it.
const Command* Parser::required_list(TokenKind closer, const Opening& opening) {
  const Command* body = list(false);
  if (!body) return unexpected("a command", &opening);
  return expect(closer, opening) ? body : nullptr;
}

[[gnu::noinline]] Command* Parser::compound_command() {
  const TokenKind kind = lexer_.peek().kind;
  const bool opens =
      kind == TokenKind::kOpenParenthesis || (kind >= TokenKind::kOpenBrace && kind <= TokenKind::kWhile);
  if (!opens) return unexpected("a command");
  Opening opening = opening_here();
  opening.spelling = spelling_of(kind);
  lexer_.consume();
  switch (kind) {
    case TokenKind::kOpenParenthesis:
      return group(CommandKind::kSubshell, TokenKind::kCloseParenthesis, opening);
    case TokenKind::kOpenBrace:
      return group(CommandKind::kBraceGroup, TokenKind::kCloseBrace, opening);
    case TokenKind::kIf:
      return if_clause(opening);
    case TokenKind::kFor:
      return for_clause(opening);
    case TokenKind::kCase:
      return case_clause(opening);
    default:
      return loop(kind == TokenKind::kWhile ? CommandKind::kWhile : CommandKind::kUntil, opening);
  }
}

Command* Parser::group(CommandKind kind, TokenKind closer, const Opening& opening) {
  const Command* body = required_list(closer, opening);
  return body ? tree_->make(Group{header(kind, opening), body}) : nullptr;
}

Command* Parser::if_clause(const Opening& opening) {
  Pile<IfCommand::Clause> clauses(stack_);
  const auto add_clause = [&](const Command* condition) {
    const Command* body = list(false);
    if (body) clauses.push({condition, body});
    return body ? body : unexpected("a command", &opening);
  };
  do {
    const Command* condition = required_list(TokenKind::kThen, opening);
    if (!condition || !add_clause(condition)) return nullptr;
  } while (accept(TokenKind::kElif));
  if (accept(TokenKind::kElse) && !add_clause(nullptr)) return nullptr;
  if (!expect(TokenKind::kFi, opening)) return nullptr;
  return tree_->make(IfCommand{header(CommandKind::kIf, opening), clauses.copy_to(*tree_)});
}

Command* Parser::loop(CommandKind kind, const Opening& opening) {
  const Command* condition = required_list(TokenKind::kDo, opening);
  const Command* body = condition ? required_list(TokenKind::kDone, opening) : nullptr;
  return body ? tree_->make(Loop{header(kind, opening), condition, body}) : nullptr;
}

Command* Parser::for_clause(const Opening& opening) {
  const std::string_view name = lexer_.peek_argument().word.bare_text();
  if (!is_name(name)) return unexpected("a variable name", &opening);
  lexer_.consume();
  ForLoop loop{.name = tree_->intern(names_, name)};
  if (!accept(TokenKind::kSemicolon) && skip_to_command().kind == TokenKind::kIn) {
    lexer_.consume();
    Pile<Word> words(stack_);
    for (; lexer_.peek_argument().is_word(); lexer_.consume()) words.push(lexer_.peek().word);
    loop.has_words = true;
    loop.words = words.copy_to(*tree_);
    if (!accept(TokenKind::kNewline) && !expect(TokenKind::kSemicolon, opening)) return nullptr;
  }
  skip_to_command();
  if (!expect(TokenKind::kDo, opening)) return nullptr;
  loop.body = required_list(TokenKind::kDone, opening);
  static_cast<Command&>(loop) = header(CommandKind::kFor, opening);
  return loop.body ? tree_->make(loop) : nullptr;
}

Command* Parser::case_clause(const Opening& opening) {
  if (!lexer_.peek_argument().is_word()) return unexpected("a word", &opening);
  const Word subject = lexer_.peek().word;
  lexer_.consume();
  skip_to_command();
  if (!expect(TokenKind::kIn, opening)) return nullptr;
  Pile<CaseCommand::Item> items(stack_);
  for (bool more = true; more && skip_newlines().kind != TokenKind::kEsac;) {
    CaseCommand::Item item{};
    if (!case_item(item, opening)) return nullptr;
    item.falls_through = accept(TokenKind::kCaseFallThrough);
    more = item.falls_through || accept(TokenKind::kCaseBreak);
    item.span.end = more || !item.body ? lexer_.last_end() : item.body->span.end;
    items.push(item);
  }
  if (!expect(TokenKind::kEsac, opening)) return nullptr;
  return tree_->make(CaseCommand{header(CommandKind::kCase, opening), subject, items.copy_to(*tree_)});
}

bool Parser::case_item(CaseCommand::Item& item, const Opening& opening) {
  item.span.begin = opening_here().begin;
  accept(TokenKind::kOpenParenthesis);
  Pile<CompiledWord> patterns(stack_);
  do {
    if (!lexer_.peek_argument().is_word()) {
      unexpected("a pattern or \"esac\"", &opening);
      return false;
    }
    patterns.push({lexer_.peek().word});
    lexer_.consume();
  } while (accept(TokenKind::kPipe));
  if (!expect(TokenKind::kCloseParenthesis, opening)) return false;
  item.patterns = patterns.copy_to(*tree_);
  item.body = list(false);
  return !error();
}

// What follows the name: the parentheses, which `function` makes optional, and any command. As in ash, the
// name may be any word.
const Command* Parser::function_definition(const Word& name, const Opening& opening) {
  if (accept(TokenKind::kOpenParenthesis) && !expect(TokenKind::kCloseParenthesis, {"(", opening.line})) {
    return nullptr;
  }
  if (name.is_assignment) {
    input_.fail({"syntax error: bad function name (it is an assignment)"}, opening.line);
    return nullptr;
  }
  if (name.bare_text().empty()) {
    input_.warn({"a function with quotes or an expansion in its name cannot be called"}, opening.line);
  }
  skip_to_command();
  const Command* body = command();
  if (!body) return nullptr;
  return tree_->make(
      FunctionDefinition{header(CommandKind::kFunctionDefinition, opening), name.bare_text(), body});
}

}  // namespace simi
