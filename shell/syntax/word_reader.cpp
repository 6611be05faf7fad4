// Quoting, and the assembly of parts into words. What follows a `$` is in dollar_syntax.cpp.
#include "shell/syntax/word_reader.h"

#include <algorithm>
#include <array>

#include "shell/base/escape.h"
#include "shell/base/rare.h"
#include "shell/base/text.h"
#include "shell/sys/stack.h"

namespace simi {
namespace {

enum ByteClass : uint8_t {
  kQuoting = 1,      // Special in every context.
  kEndsWord = 2,     // Blanks and operators.
  kEndsOperand = 4,  // Ends or divides what is inside ${ } or $(( )).
  kNewline = 8,
  kPatternOrTilde = 16,
  kEquals = 32,
  kEndsPiece = 64,  // Of the text between backquotes.
};

constexpr auto kByteClasses = [] {
  std::array<uint8_t, 256> classes{kQuoting | kEndsPiece};
  const auto mark = [&](std::string_view characters, ByteClass bit) {
    for (const char c : characters) classes[c] |= bit;
  };
  mark("\\'\"$`", kQuoting);
  mark(" \t\n;&|<>()", kEndsWord);
  mark("}/:()?", kEndsOperand);
  mark("\n", kNewline);
  mark("*?[]~", kPatternOrTilde);
  mark("=", kEquals);
  mark("\\`\n", kEndsPiece);
  return classes;
}();

uint8_t class_of(char c) { return kByteClasses[static_cast<unsigned char>(c)]; }

size_t ordinary_run(const char* text, uint8_t stops) {
  size_t size = 0;
  while (!(class_of(text[size]) & stops)) ++size;
  return size;
}

bool expands_to_fields(const WordPart& part) {
  if (part.kind == PartKind::kModified) {
    const Modifier& modifier = *part.modifier;
    if (modifier.subject.is_special('@') || modifier.operand.word.may_split) return true;
  }
  const bool is_splittable = part.kind >= PartKind::kVariable && part.kind <= PartKind::kBackquoted;
  return part.is_special('@') || (is_splittable && !part.quoted);
}

}  // namespace

Word WordReader::make_word(std::string_view text, Span span) {
  const WordPart part{PartKind::kLiteral, false, static_cast<uint32_t>(text.size()), {pool.text(text)}};
  return {.first = pool.part(part), .count = 1, .span = span};
}

std::string_view WordReader::read_plain_word() {
  const size_t run = ordinary_run(input_.here(), kQuoting | kEndsWord | kPatternOrTilde | kEquals);
  const char next = input_.here()[run];
  if (!(class_of(next) & kEndsWord) || next == '<' || next == '>') return {};
  const std::string_view text(input_.here(), run);
  input_.advance(run);
  return text;
}

Word WordReader::read_word() {
  const size_t begin = input_.position();
  Parts parts(stack_);
  read_parts(parts, Context::kWord);
  return finish(parts, begin, true);
}

// Passes over the delimiter's line if it is next, and otherwise only over tabs that are to be stripped.
bool WordReader::at_delimiter(const HereDelimiter& delimiter) {
  const auto peek = [&] { return delimiter.quoted ? input_.peek() : input_.peek_joined(); };
  while (delimiter.strips_tabs && peek() == '\t') input_.advance();
  if (peek() == Input::kEnd) {
    input_.warn({"the file ends before the here-document's delimiter \"", abbreviated(delimiter.text), "\""},
                delimiter.line);
    return true;
  }
  const size_t start = input_.position();
  std::string_view rest = delimiter.text;
  for (; !rest.empty() && peek() == rest[0]; rest.remove_prefix(1)) input_.advance();
  if (rest.empty() && peek() == Input::kEnd) return true;
  if (rest.empty() && peek() == '\n') {
    input_.advance();
    return true;
  }
  input_.go_back_to(start);
  return false;
}

SIMI_RARE Word WordReader::read_here_document(const HereDelimiter& delimiter) {
  const size_t begin = input_.position();
  Parts parts(stack_);
  while (!at_delimiter(delimiter)) {
    if (delimiter.quoted) {
      const std::string_view line = input_.rest_of_line();
      add_text(parts, line, true);
      input_.advance(line.size());
    } else if (read_parts(parts, Context::kHereLine) == '\n') {
      add_text(parts, "\n", true);
      input_.advance();
    }
  }
  return finish(parts, begin, false);
}

SIMI_RARE Word WordReader::read_all() {
  Parts parts(stack_);
  for (; read_parts(parts, Context::kHereLine) == '\n'; input_.advance()) add_text(parts, "\n", true);
  return finish(parts, 0, false);
}

char WordReader::read_parts(Parts& parts, Context context) {
  if (stack_is_low()) input_.fail({kTooDeep});
  const bool quoted =
      context != Context::kWord && context != Context::kOperand && context != Context::kSearch;
  const bool in_quotes = context == Context::kDoubleQuotes || context == Context::kInnerQuotes;
  const bool is_expression = context == Context::kArithmetic || context == Context::kOffset;
  const bool in_braces = context >= Context::kOperand && context != Context::kArithmetic && !in_quotes;
  const uint8_t stops = kQuoting | (context == Context::kWord       ? kEndsWord
                                    : context == Context::kHereLine ? kNewline
                                    : in_quotes                     ? 0
                                                                    : kEndsOperand);
  size_t open = 0;  // Parentheses in an expression, and in an offset `?` that await their `:`.
  for (;;) {
    if (const size_t run = ordinary_run(input_.here(), stops); run > 0) {
      add_text(parts, {input_.here(), run}, quoted);
      input_.advance(run);
    }
    const char c = input_.peek_joined();
    if (!(class_of(c) & stops)) continue;  // A new line has been fetched.
    if (c == Input::kEnd || (c == '"' && in_quotes)) return c;
    if (context == Context::kWord && (class_of(c) & kEndsWord) && c != '<' && c != '>') return c;
    const size_t start = input_.position();
    if (c == '\\') {
      read_backslash(parts, context);
    } else if (c == '\'' && !quoted) {
      read_single_quotes(parts);
    } else if (c == '"' && context != Context::kHereLine && context != Context::kArithmetic) {
      read_double_quotes(parts, in_braces ? Context::kInnerQuotes : Context::kDoubleQuotes);
    } else if (c == '$') {
      read_dollar(parts, context);
    } else if (c == '`' && expands_) {
      read_backquotes(parts, context);
    } else if (context == Context::kWord && (c == '<' || c == '>')) {
      if (input_.here()[1] != '(' || !expands_) return c;
      end_text(parts);
      input_.advance(2);
      WordPart part{c == '<' ? PartKind::kProcessInput : PartKind::kProcessOutput};
      part.command = commands_.parse_parenthesized(c == '<' ? "<(" : ">(");
      parts.push(part);
    } else {
      const bool closes = is_expression && (c == ')' || (c == ':' && context == Context::kOffset));
      if ((c == '\n' && context == Context::kHereLine) || (c == '}' && in_braces)) return c;
      if (c == '/' && context == Context::kSearch && (has_text_ || parts.size() > 0)) return c;
      if (closes && open == 0 && (c == ':' || context == Context::kArithmetic)) return c;
      if (is_expression && (c == '(' || (c == '?' && context == Context::kOffset))) ++open;
      if (closes && open > 0) --open;
      add_text(parts, {&c, 1}, quoted);
      input_.advance();
      continue;
    }
    if (StretchListener* listener = input_.listener())
      listener->note(input_.offset_of(start), {c, !has_text_ && c != '"', input_.offset()});
  }
}

void WordReader::read_backslash(Parts& parts, Context context) {
  const char c = input_.here()[1];
  bool escapes = c != Input::kEnd;
  if (context == Context::kHereLine) {
    escapes = contains("$`\\", c);
  } else if (context == Context::kDoubleQuotes || context == Context::kArithmetic) {
    escapes = contains("$`\\\"", c);
  } else if (context != Context::kWord && context != Context::kOperand && context != Context::kSearch) {
    escapes = contains("$`\\\"}", c);
  }
  add_text(parts, {input_.here() + escapes, 1}, true);
  input_.advance(1 + escapes);
}

void WordReader::read_single_quotes(Parts& parts) {
  const uint32_t line = input_.line();
  input_.advance();
  add_text(parts, "", true);
  while (input_.peek() != '\'') {
    const char* end = input_.here();
    if (*end == Input::kEnd) return input_.fail_unclosed("'", "quote", line);
    while (*end != '\'' && *end != Input::kEnd) ++end;
    const std::string_view run(input_.here(), end - input_.here());
    text_.append(run);
    input_.advance(run.size());
  }
  input_.advance();
}

void WordReader::read_dollar_quotes(Parts& parts) {
  const uint32_t line = input_.line();
  input_.advance();
  add_text(parts, "", true);
  const size_t start = input_.position();
  for (char c; (c = input_.peek()) != '\''; input_.advance(c == '\\' && input_.here()[1] ? 2 : 1)) {
    if (c == Input::kEnd) return input_.fail_unclosed("'", "$' quote", line);
  }
  for (std::string_view rest = input_.text_since(start); !rest.empty();) {
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c != '\\') {
      text_.push_back(c);
      continue;
    }
    decode_escape(rest, EscapeStyle::kDollarQuote, text_);
    if (text_.view().back() == '\0') text_.set_size(text_.size() - 1);
  }
  input_.advance();
}

void WordReader::read_double_quotes(Parts& parts, Context inside) {
  const uint32_t line = input_.line();
  input_.advance();
  // Only "" itself is an empty field; "$@" may be no field at all.
  if (input_.peek_joined() == '"') add_text(parts, "", true);
  if (read_parts(parts, inside) != '"') return input_.fail_unclosed("\"", "quote", line);
  input_.advance();
}

SIMI_RARE void WordReader::read_backquotes(Parts& parts, Context context) {
  const bool quoted =
      context != Context::kWord && context != Context::kOperand && context != Context::kSearch;
  const uint32_t line = input_.line();
  end_text(parts);
  input_.advance();
  Buffer text;
  Buffer anchor_stack;
  Pile<Anchor> anchors(anchor_stack);
  // Each round copies a piece: an escaped character, a newline, or a run of other characters.
  // An excerpt has gaps of its own, so there each character is a piece.
  for (;;) {
    const char c = input_.peek_joined();
    if (c == Input::kEnd) return input_.fail_unclosed("`", "backquote", line);
    anchors.push({text.size(), input_.offset(), input_.line()});
    if (c == '`') break;
    const bool is_escape = c == '\\' && contains(quoted ? "$`\\\"" : "$`\\", input_.here()[1]);
    if (is_escape) input_.advance();
    const bool is_run = !is_escape && c != '\n' && !input_.is_excerpt();
    const size_t size = is_run ? 1 + ordinary_run(input_.here() + 1, kEndsPiece) : 1;
    text.append({input_.here(), size});
    input_.advance(size);
    if (is_run && *input_.here() == '`') break;
  }
  input_.advance();
  WordPart part{PartKind::kBackquoted, quoted};
  part.command = commands_.parse_backquoted({text.view(), anchors.items()});
  parts.push(part);
}

void WordReader::add_text(Parts& parts, std::string_view text, bool quoted) {
  if (quoted != text_is_quoted_) end_text(parts);
  has_text_ = true;
  text_is_quoted_ = quoted;
  text_.append(text);
}

void WordReader::end_text(Parts& parts) {
  if (!has_text_) return;
  WordPart part{PartKind::kLiteral, text_is_quoted_, static_cast<uint32_t>(text_.size())};
  part.characters = pool.text(text_.view());
  parts.push(part);
  text_.clear();
  has_text_ = false;
}

Word WordReader::finish(Parts& parts, size_t begin, bool with_tildes) {
  end_text(parts);
  Word word{.span = input_.span_since(begin)};
  bool has_tilde = false;
  bool has_bracket = false;
  for (const WordPart& part : parts.items()) {
    if (part.kind != PartKind::kLiteral) {
      word.has_expansion = true;
      word.may_split = word.may_split || expands_to_fields(part);
    } else if (!part.quoted) {
      std::string_view text = part.text();
      if (&part == parts.items().data()) {
        text.remove_prefix(name_length(text));
        word.is_assignment = text.size() < part.number && text.starts_with('=');
      }
      for (const char c : text) {
        if (!(class_of(c) & kPatternOrTilde)) continue;
        has_tilde = has_tilde || c == '~';
        has_bracket = has_bracket || c == '[';
        if (c == '*' || c == '?' || (c == ']' && has_bracket)) word.may_glob = true;
      }
    }
  }
  if (has_tilde && with_tildes) {
    // A word follows a blank or an operator; an operand follows its own operator, inside the braces.
    mark_tildes(parts, word.is_assignment, *input_.here() == '}' || *input_.here() == '/');
    for (const WordPart& part : parts.items()) word.has_expansion |= part.kind != PartKind::kLiteral;
  }
  word.first =
      parts.size() == 1 && !word.is_assignment ? pool.part(parts.items()[0]) : parts.copy_to(*arena_).data();
  word.count = parts.size();
  return word;
}

// Cuts tilde-prefixes (XCU 2.6.1) out of the unquoted text.
SIMI_RARE void WordReader::mark_tildes(Parts& parts, bool is_assignment, bool is_operand) {
  const std::span<const WordPart> old = parts.copy_to(*arena_);
  parts.truncate(0);
  const auto add = [&](PartKind kind, std::string_view text) {
    WordPart part{kind, false, static_cast<uint32_t>(text.size())};
    part.characters = arena_->copy(text).data();
    if (!text.empty()) parts.push(part);
  };
  for (const WordPart& part : old) {
    if (part.kind != PartKind::kLiteral || part.quoted) {
      parts.push(part);
      continue;
    }
    const std::string_view text = part.text();
    const bool is_first = &part == &old.front();
    const size_t value_start = is_first && is_assignment ? text.find('=') + 1 : 0;
    size_t done = 0;
    for (size_t at = 0; (at = text.find('~', at)) != std::string_view::npos; ++at) {
      const bool starts = is_first && at == value_start;
      if (!starts && !((is_assignment || is_operand) && at > 0 && text[at - 1] == ':')) continue;
      const size_t end = std::min(text.find_first_of("/:", at), text.size());
      if (end == text.size() && &part != &old.back()) break;
      const bool anywhere = at == 0 && (end == text.size() || text[end] == '/');
      add(PartKind::kLiteral, slice(text, done, at));
      add(anywhere ? PartKind::kTilde : PartKind::kAssignmentTilde, slice(text, at, end));
      done = end;
      at = end - 1;
    }
    add(PartKind::kLiteral, drop(text, done));
  }
}

}  // namespace simi
