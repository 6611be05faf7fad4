// Lists, pipelines and simple commands. Compound commands are in compound_syntax.cpp.
// After an error every token is kEnd, so each rule stops by itself.
#include "shell/syntax/parser.h"

#include "shell/base/text.h"
#include "shell/sys/stack.h"

namespace simi {
namespace {

bool ends_list(TokenKind kind) {
  return kind == TokenKind::kEnd || kind >= TokenKind::kCloseBrace ||
         (kind >= TokenKind::kCloseParenthesis && kind <= TokenKind::kCaseFallThrough);
}

}  // namespace

Parser::Parser(Source& source, SymbolTable& names, const ParseEnvironment* environment, uint32_t first_line,
               uint32_t first_offset)
    : input_(source, first_line, first_offset),
      words_(input_, names, *this),
      lexer_(input_, words_, environment),
      names_(names),
      environment_(environment) {}

void Parser::start(Tree& tree) {
  tree_ = &tree;
  has_background_ = false;
  input_.start_command();
  words_.start_command(tree);
  lexer_.start_command();
}

const Command* Parser::parse_complete_command(Tree& tree, bool keep_text) {
  start(tree);
  const Command* command = list(true);
  if (lexer_.peek().kind > TokenKind::kNewline) unexpected();
  met_end_ = !error() && lexer_.peek().kind == TokenKind::kEnd;
  if (error() || !command) return nullptr;
  tree.set_origin(input_.origin());
  if (keep_text || has_background_) tree.keep_text(input_.text_since(0), input_.offset_of(0));
  return command;
}

Word Parser::parse_expandable_text(Tree& tree) {
  start(tree);
  return words_.read_all();
}

const Command* Parser::parse_parenthesized(std::string_view opener) {
  const Lexer::NestedScope nested(lexer_);
  const Opening opening{opener, input_.line()};
  const Command* body = list(false);
  expect(TokenKind::kCloseParenthesis, opening);
  return body;
}

const Command* Parser::parse_backquoted(const Excerpt& excerpt) {
  StringSource nothing_more({});
  Parser inner(nothing_more, names_, environment_);
  inner.start(*tree_);
  inner.input_.load(excerpt, input_);
  const Command* body = inner.list(false);
  if (inner.lexer_.peek().kind != TokenKind::kEnd) inner.unexpected();
  if (const SyntaxWarning& found = inner.warning(); found.line > 0) {
    input_.warn({found.message}, found.line, found.may_be_meant);
  }
  if (inner.error()) input_.fail({inner.error()->message}, inner.error()->line);
  has_background_ = has_background_ || inner.has_background_;
  return body;
}

// Null if it is empty.
const Command* Parser::list(bool ends_at_newline) {
  Pile<const Command*> commands(stack_);
  for (;;) {
    const TokenKind first = (ends_at_newline ? lexer_.peek_command() : skip_to_command()).kind;
    if (ends_list(first) || first == TokenKind::kNewline) break;
    const Opening opening = opening_here();
    const Command* command = and_or();
    if (!command) return nullptr;
    const TokenKind separator = lexer_.peek().kind;
    if (separator == TokenKind::kAmpersand || separator == TokenKind::kSemicolon) lexer_.consume();
    if (separator == TokenKind::kAmpersand) {
      has_background_ = true;
      command = tree_->make(Group{header(CommandKind::kBackground, opening), command});
    }
    commands.push(command);
    if (separator == TokenKind::kEnd || separator > TokenKind::kAmpersand) break;
  }
  if (commands.size() <= 1) return commands.size() == 1 ? commands.items()[0] : nullptr;
  const auto items = commands.copy_to(*tree_);
  const Span span{items.front()->span.begin, items.back()->span.end};
  return tree_->make(CompoundList{{CommandKind::kList, items.front()->line, span}, items});
}

const Command* Parser::and_or() {
  const Opening opening = opening_here();
  Pile<AndOrList::Item> items(stack_);
  for (bool after_success = true;; skip_to_command()) {
    const Command* command = pipeline();
    if (!command) return nullptr;
    const TokenKind next = lexer_.peek().kind;
    const bool continues = next == TokenKind::kAnd || next == TokenKind::kOr;
    if (!continues && items.size() == 0) return command;
    items.push({command, after_success});
    if (!continues) break;
    after_success = next == TokenKind::kAnd;
    lexer_.consume();
  }
  return tree_->make(AndOrList{header(CommandKind::kAndOr, opening), items.copy_to(*tree_)});
}

const Command* Parser::pipeline() {
  const Opening opening = opening_here();
  const bool negated = accept(TokenKind::kBang);
  if (negated) lexer_.peek_command();
  Pile<const Command*> stages(stack_);
  for (;; skip_to_command()) {
    const Command* stage = command();
    if (!stage) return nullptr;
    const bool continues = accept(TokenKind::kPipe);
    if (!continues && !negated && stages.size() == 0) return stage;
    stages.push(stage);
    if (!continues) break;
  }
  return tree_->make(Pipeline{{header(CommandKind::kPipeline, opening), stages.copy_to(*tree_)}, negated});
}

const Command* Parser::command() {
  if (stack_is_low()) {
    input_.fail({kTooDeep});
    return nullptr;
  }
  const TokenKind first = lexer_.peek().kind;
  if (first == TokenKind::kWord || first == TokenKind::kRedirection) return simple_command();
  if (first == TokenKind::kFunction) {
    const Opening opening = opening_here();
    lexer_.consume();
    if (!lexer_.peek_argument().is_word()) return unexpected("a function name");
    const Word name = lexer_.peek().word;
    lexer_.consume();
    return function_definition(name, opening);
  }
  Command* compound = compound_command();
  if (!compound) return nullptr;
  lexer_.peek_command();  // XCU 2.3.1 allows an alias wherever a word is reserved, and ash takes one here.
  for (const Redirection** link = &compound->redirections; lexer_.peek().kind == TokenKind::kRedirection;) {
    if (!redirection(link)) return nullptr;
  }
  compound->span.end = lexer_.last_end();
  return compound;
}

const Command* Parser::simple_command() {
  const Opening opening = opening_here();
  SimpleCommand command{};
  const Redirection** link = &command.redirections;
  {
    Pile<Assignment> assignments(stack_);
    for (;; lexer_.peek_command()) {
      if (lexer_.peek().kind == TokenKind::kRedirection) {
        if (!redirection(link)) return nullptr;
      } else if (lexer_.peek().is_word() && lexer_.peek().word.is_assignment) {
        assignments.push(assignment(lexer_.peek().word));
        lexer_.consume();
      } else {
        break;
      }
    }
    if (assignments.size() > 0) command.first_assignment = assignments.copy_to(*tree_).data();
    command.assignment_count = assignments.size();
  }
  Pile<Word> words(stack_);
  for (;;) {
    if (const Token& token = lexer_.peek_argument(); token.is_word()) {
      words.push(token.word);
      lexer_.consume();
      if (words.size() == 1 && token.word.bare_text() == "[[") conditional_words(words);
    } else if (token.kind != TokenKind::kRedirection) {
      break;
    } else if (!redirection(link)) {
      return nullptr;
    }
  }
  if (lexer_.peek().kind == TokenKind::kOpenParenthesis && words.size() == 1 &&
      command.assignment_count == 0 && !command.redirections) {
    return function_definition(Word(words.items()[0]), opening);
  }
  command.first_word = words.copy_to(*tree_).data();
  command.word_count = words.size();
  command.kind = CommandKind::kSimple;
  command.line = opening.line;
  command.span = {opening.begin, lexer_.last_end()};
  return tree_->make(command);
}

Assignment Parser::assignment(const Word& word) {
  // The word was made for this token alone, so its first part can be cut in place.
  auto& head = const_cast<WordPart&>(*word.first);
  const size_t length = head.text().find('=');
  Assignment result{tree_->intern(names_, slice(head.text(), 0, length)), word};
  head.characters += length + 1;
  head.number -= length + 1;
  if (head.number == 0 && word.count > 1) {
    ++result.value.first;
    --result.value.count;
  }
  return result;
}

bool Parser::redirection(const Redirection**& link) {
  const Token& token = lexer_.peek();
  Redirection* node = tree_->make(Redirection{nullptr, token.redirection, token.fd, token.word.span});
  lexer_.consume();
  if (node->kind == RedirectionKind::kHereDocument) {
    if (!lexer_.expect_here_document(*node, token.strips_tabs)) {
      unexpected("the delimiter of a here-document");
      return false;
    }
  } else if (lexer_.peek_argument().is_word()) {
    node->target = token.word;
    lexer_.consume();
  } else {
    unexpected("a word after the redirection");
    return false;
  }
  node->span.end = lexer_.last_end();
  *link = node;
  link = &node->next;
  return true;
}

Parser::Opening Parser::opening_here() {
  const Token& token = lexer_.peek();
  return {{}, token.line, token.word.span.begin};
}

bool Parser::accept(TokenKind kind) {
  if (lexer_.peek().kind != kind) return false;
  lexer_.consume();
  return true;
}

bool Parser::expect(TokenKind kind, const Opening& opening) {
  if (accept(kind)) return true;
  unexpected(join({"\"", spelling_of(kind), "\""}), &opening);
  return false;
}

const Token& Parser::skip_newlines() {
  while (accept(TokenKind::kNewline)) {
  }
  return lexer_.peek();
}

const Token& Parser::skip_to_command() {
  while (lexer_.peek_command().kind == TokenKind::kNewline) lexer_.consume();
  return lexer_.peek();
}

[[gnu::noinline]] std::nullptr_t Parser::unexpected(std::string_view expected, const Opening* opening) {
  const Token& token = lexer_.peek();
  if (error()) return nullptr;
  std::string message = token.kind <= TokenKind::kNewline
                            ? std::string(spelling_of(token.kind))
                            : join({"\"", abbreviated(input_.text_since(token.position)), "\""});
  if (!expected.empty()) {
    message += join({" (expecting ", expected});
    if (opening) message += join({" for the \"", opening->spelling, "\" on line ", Decimal(opening->line)});
    message += ')';
  }
  input_.fail({"syntax error: unexpected ", message}, token.line);
  return nullptr;
}

}  // namespace simi
