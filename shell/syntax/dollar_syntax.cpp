// What follows a `$`: parameters, their operators, arithmetic and command substitution.
#include <algorithm>

#include "shell/base/text.h"
#include "shell/syntax/word_reader.h"

namespace simi {
namespace {

bool is_special_parameter(char c) { return contains("@*#?-$!", c); }

}  // namespace

[[gnu::noinline]] void WordReader::read_dollar(Parts& parts, Context context) {
  const bool quoted =
      context != Context::kWord && context != Context::kOperand && context != Context::kSearch;
  const size_t start = input_.position();
  input_.advance();
  const char c = input_.peek_joined();
  if (c == '\'' && !quoted) return read_dollar_quotes(parts);
  if (!expands_ && !quoted && (c == '{' || c == '(')) return read_dollar_as_text(parts, start);
  if (!expands_ || !(is_name_char(c) || c == '{' || c == '(' || is_special_parameter(c))) {
    return add_text(parts, "$", quoted);
  }
  end_text(parts);
  WordPart part{};
  if (input_.accept('{')) {
    part = read_braces(quoted);
  } else if (!input_.accept('(')) {
    read_parameter(part, false);
  } else if (const Arithmetic* arithmetic = read_arithmetic()) {
    part.kind = PartKind::kArithmetic;
    part.arithmetic = arithmetic;
  } else {
    part.kind = PartKind::kCommand;
    part.command = commands_.parse_parenthesized("$(");
  }
  part.quoted = quoted;
  parts.push(part);
}

Symbol* WordReader::read_name() {
  size_t length = 0;
  while (is_name_char(input_.here()[length])) ++length;
  std::string_view name(input_.here(), length);
  input_.advance(length);
  if (*input_.here() == '\\') {  // A line continuation may lie within the name.
    for (text_.append(name); is_name_char(input_.peek_joined()); input_.advance()) {
      text_.push_back(*input_.here());
    }
    name = text_.view();
    text_.clear();
  }
  return pool.hold(names_.intern(name));
}

bool WordReader::read_parameter(WordPart& part, bool in_braces) {
  char c = input_.peek_joined();
  if (is_name_start(c)) {
    part.kind = PartKind::kVariable;
    part.name = read_name();
  } else if (is_digit(c)) {
    part.kind = PartKind::kPositional;
    do {
      part.number = std::min<uint64_t>(uint64_t{part.number} * 10 + (c - '0'), INT32_MAX);
      input_.advance();
    } while (in_braces && is_digit(c = input_.peek_joined()));
  } else if (is_special_parameter(c)) {
    part.kind = PartKind::kSpecial;
    part.number = static_cast<unsigned char>(c);
    input_.advance();
  } else {
    return false;
  }
  return true;
}

WordPart WordReader::read_braces(bool quoted) {
  const uint32_t line = input_.line();
  const size_t start = input_.position();
  Modifier modifier{.kind = ModifierKind::kInvalid};

  // `${#` begins a length only if a parameter and the brace follow: ${#-x} and ${##x} operate on $#.
  const bool has_hash = input_.accept('#');
  const bool is_lone_operator = has_hash && contains("=+%", input_.peek_joined()) && input_.here()[1] == '}';
  if (has_hash && read_parameter(modifier.subject, true) && input_.accept('}')) {
    modifier.kind = ModifierKind::kLength;
  } else if (!input_.error()) {
    input_.go_back_to(start);
    modifier.subject = {};
    if (!is_lone_operator && read_parameter(modifier.subject, true)) {
      if (input_.accept('}')) return modifier.subject;
      read_operator(modifier);
    }
    // Quotes in a pattern work as they do outside double quotes (XCU 2.6.2).
    Context context = quoted ? Context::kQuotedOperand : Context::kOperand;
    Context second = Context::kOperand;
    if (modifier.kind == ModifierKind::kSubstring) {
      context = Context::kOffset;
      second = Context::kQuotedOperand;
    } else if (modifier.kind == ModifierKind::kReplaceFirst || modifier.kind == ModifierKind::kReplaceAll) {
      context = Context::kSearch;
    } else if (modifier.kind >= ModifierKind::kSmallestPrefix &&
               modifier.kind <= ModifierKind::kLargestSuffix) {
      context = Context::kOperand;
    }
    modifier.operand.word = read_operand(context, line);
    if (input_.accept('/') || input_.accept(':')) {
      modifier.second = arena_->make(CompiledWord{read_operand(second, line)});
    }
    input_.accept('}');
    if (modifier.kind == ModifierKind::kInvalid && !input_.error()) {
      modifier.subject = *make_word(input_.text_since(start), {}).first;
    }
  }
  WordPart part{PartKind::kModified};
  part.modifier = arena_->make(modifier);
  return part;
}

void WordReader::read_operator(Modifier& modifier) {
  modifier.colon = input_.accept(':');
  const char c = input_.peek_joined();
  if (const size_t test = std::string_view("-=?+").find(c); test != std::string_view::npos) {
    input_.advance();
    modifier.kind = static_cast<ModifierKind>(test);
  } else if (modifier.colon) {
    if (c != '}') modifier.kind = ModifierKind::kSubstring;
  } else if (input_.accept('#')) {
    modifier.kind = input_.accept('#') ? ModifierKind::kLargestPrefix : ModifierKind::kSmallestPrefix;
  } else if (input_.accept('%')) {
    modifier.kind = input_.accept('%') ? ModifierKind::kLargestSuffix : ModifierKind::kSmallestSuffix;
  } else if (input_.accept('/')) {
    modifier.kind = input_.accept('/') ? ModifierKind::kReplaceAll : ModifierKind::kReplaceFirst;
  }
}

Word WordReader::read_operand(Context context, uint32_t opening_line) {
  const size_t begin = input_.position();
  Parts parts(stack_);
  if (read_parts(parts, context) == Input::kEnd) input_.fail_unclosed("\"}\"", "\"${\"", opening_line);
  return finish(parts, begin, true);
}

// Reads what follows `$(` if it is arithmetic, and otherwise nothing (XCU 2.6.3).
const Arithmetic* WordReader::read_arithmetic() {
  const uint32_t line = input_.line();
  const size_t start = input_.position();
  if (input_.peek_joined() != '(' || std::count(not_arithmetic_.begin(), not_arithmetic_.end(), start) > 0) {
    return nullptr;
  }
  input_.advance();
  const size_t begin = input_.position();
  Parts parts(stack_);
  read_parts(parts, Context::kArithmetic);
  const Word expression = finish(parts, begin, false);
  if (!input_.accept(')') || !input_.accept(')')) {
    if (input_.peek() != Input::kEnd) {
      not_arithmetic_.push_back(start);
      input_.go_back_to(start);
      return nullptr;
    }
    input_.fail_unclosed("\"))\"", "\"$((\"", line);
  }
  return arena_->make(Arithmetic{{expression}});
}

}  // namespace simi
