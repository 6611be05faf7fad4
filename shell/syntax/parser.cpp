// Lists, pipelines and simple commands. Compound commands are in compound_syntax.cpp.
// After an error every token is kEnd, so each rule stops by itself.
#include "shell/syntax/parser.h"

#include <algorithm>

#include "shell/base/rare.h"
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
  needed_text_ = SIZE_MAX;
  input_.start_command();
  words_.start_command(tree);
  lexer_.start_command();
}

const Command* Parser::parse_complete_command(Tree& tree, bool keep_text) {
  start(tree);
  if (!keep_text) needed_text_ = 0;
  const Command* command = list(true);
  if (lexer_.peek().kind > TokenKind::kNewline) unexpected();
  words_.pool.finish();
  met_end_ = !error() && lexer_.peek().kind == TokenKind::kEnd;
  if (error() || !command) return nullptr;
  tree.set_origin(input_.origin());
  if (keep_text) tree.keep_text(input_.text_since(0), input_.offset_of(0));
  return command;
}

SIMI_RARE Word Parser::parse_expandable_text(Tree& tree) {
  start(tree);
  return words_.read_all();
}

const Command* Parser::parse_parenthesized(std::string_view opener) {
  const Lexer::NestedScope nested(lexer_);
  const ScopedValue all_text(needed_text_, SIZE_MAX);
  const Opening opening{opener, input_.line()};
  const Command* body = list(false);
  expect(TokenKind::kCloseParenthesis, opening);
  return body;
}

SIMI_RARE const Command* Parser::parse_backquoted(const Excerpt& excerpt) {
  StringSource nothing_more({});
  nothing_more.listener = input_.listener();
  Parser inner(nothing_more, names_, environment_);
  inner.start(*tree_);
  inner.input_.load(excerpt, input_);
  const Command* body = inner.list(false);
  if (inner.lexer_.peek().kind != TokenKind::kEnd) inner.unexpected();
  if (const SyntaxWarning& found = inner.warning(); found.line > 0) input_.warn({found.message}, found.line);
  if (inner.error()) input_.fail({inner.error()->message}, inner.error()->line);
  return body;
}

// Null if it is empty.
const Command* Parser::list(bool ends_at_newline) {
  Pile<const Command*> commands(stack_);
  for (;;) {
    const TokenKind first = (ends_at_newline ? lexer_.peek_command() : skip_to_command()).kind;
    if (ends_list(first) || first == TokenKind::kNewline) break;
    const Opening opening = opening_here();
    const size_t position = lexer_.peek().position;
    const size_t needed_outside = needed_text_;
    needed_text_ = std::max(needed_outside, position + Background::kLongestText);
    const Command* command = and_or();
    needed_text_ = needed_outside;
    if (!command) return nullptr;
    const TokenKind separator = lexer_.peek().kind;
    if (separator == TokenKind::kAmpersand) {
      command = background(*command, opening, position);
    } else if (separator == TokenKind::kSemicolon) {
      lexer_.consume();
    } else if (separator == TokenKind::kNewline && !ends_at_newline && input_.position() > needed_text_) {
      input_.forget_beyond(needed_text_);
      words_.forget_positions();
    }
    commands.push(command);
    if (separator == TokenKind::kEnd || separator > TokenKind::kAmpersand) break;
  }
  if (commands.size() <= 1) return commands.size() == 1 ? commands.items()[0] : nullptr;
  const auto items = commands.copy_to(*tree_);
  const Span span{items.front()->span.begin, items.back()->span.end};
  return tree_->make(CompoundList{{CommandKind::kList, items.front()->line, span}, items});
}

// At the `&` after `body`, which began at `position`.
SIMI_RARE const Command* Parser::background(const Command& body, const Opening& opening, size_t position) {
  const size_t size = std::min<size_t>(
      {body.span.end - body.span.begin, lexer_.peek().position - position, Background::kLongestText});
  const CString text = tree_->copy(slice(input_.text_since(position), 0, size));
  lexer_.consume();
  return tree_->make(Background{{header(CommandKind::kBackground, opening), &body}, text});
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
  const size_t items_begin = stack_.size();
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
  command.assignment_count = assignments.size();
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
  command.word_count = words.size();
  command.kind = CommandKind::kSimple;
  command.line = opening.line;
  command.span = {opening.begin, lexer_.last_end()};
  // The two piles lie end to end, as they do after the node.
  const std::string_view items = stack_.view(items_begin);
  char* const node = static_cast<char*>(tree_->allocate(sizeof command + items.size()));
  copy_bytes(node + sizeof command, items.data(), items.size());
  return new (node) SimpleCommand(command);
}

Assignment Parser::assignment(const Word& word) {
  // The pool shares no part of such a word, so the first can be cut in place.
  auto& head = const_cast<WordPart&>(*word.first);
  size_t length = 1;
  while (head.characters[length] != '=') ++length;
  const std::string_view name = slice(head.text(), 0, length);
  Word value = word;
  head.characters += length + 1;
  head.number -= length + 1;
  if (head.number == 0 && word.count > 1) {
    ++value.first;
    --value.count;
  }
  if (value.count == 1) {
    const WordPart only = *value.first;
    tree_->take_back(word.parts());
    value.first = words_.pool.part(only);
  }
  return {words_.pool.hold(names_.intern(name)), value};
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

SIMI_RARE std::nullptr_t Parser::unexpected(std::string_view expected, const Opening* opening) {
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
