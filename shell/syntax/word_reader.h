// Reads words: quoting (XCU 2.2), and the syntax of every expansion (XCU 2.6) and of here-documents.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shell/base/list.h"
#include "shell/syntax/input.h"
#include "shell/syntax/part_pool.h"
#include "shell/syntax/pile.h"
#include "shell/syntax/tree.h"

namespace simi {

struct HereDelimiter {
  std::string_view text;
  bool quoted;
  bool strips_tabs;
  uint32_t line;
};

// Words hold commands; this is how the word reader gets them parsed.
class NestedCommands {
 public:
  // The commands after an opening parenthesis, through the closing one.
  virtual const Command* parse_parenthesized(std::string_view opener) = 0;
  virtual const Command* parse_backquoted(const Excerpt& excerpt) = 0;

 protected:
  ~NestedCommands() = default;
};

class WordReader : Pinned {
 public:
  WordReader(Input& input, SymbolTable& names, NestedCommands& commands)
      : input_(input), names_(names), commands_(commands) {}

  void start_command(Arena& arena) {
    arena_ = &arena;
    pool.start(arena);
    forget_positions();
  }
  void forget_positions() { not_arithmetic_.clear(); }

  // Most words are a run of ordinary characters and nothing else. At any other, this reads nothing.
  std::string_view read_plain_word();
  Word read_word();
  // A word in which `|`, and parentheses with whatever they hold, are text.
  Word read_regular_expression();
  // The word after `<<`, in which nothing expands.
  HereDelimiter read_delimiter(bool strips_tabs);
  Word read_here_document(const HereDelimiter& delimiter);
  // All of the input, as if it were the body of a here-document.
  Word read_all();

  // A word of unquoted text.
  Word make_word(std::string_view text, Span span);

  PartPool pool;

 private:
  using Parts = Pile<WordPart>;

  // What ends a run of parts, and which characters are special in it.
  enum class Context : uint8_t {
    kWord,
    kDoubleQuotes,
    kHereLine,
    kOperand,        // ${x-here}
    kQuotedOperand,  // "${x-here}"
    kInnerQuotes,    // "${x-"here"}"
    kSearch,         // ${x/here/...}
    kOffset,         // ${x:here:...}
    kArithmetic,
  };

  // Stops before the character that ends the context and returns it.
  char read_parts(Parts& parts, Context context);
  void read_backslash(Parts& parts, Context context);
  void read_single_quotes(Parts& parts);
  void read_dollar_quotes(Parts& parts);
  void read_double_quotes(Parts& parts, Context inside);
  void read_backquotes(Parts& parts, Context context);
  void read_dollar(Parts& parts, Context context);
  void read_dollar_as_text(Parts& parts, size_t start);
  Symbol* read_name();
  bool read_parameter(WordPart& part, bool in_braces);
  WordPart read_braces(bool quoted);
  void read_operator(Modifier& modifier);
  Word read_operand(Context context, uint32_t opening_line);
  const Arithmetic* read_arithmetic();
  bool at_delimiter(const HereDelimiter& delimiter);

  void add_text(Parts& parts, std::string_view text, bool quoted);
  void end_text(Parts& parts);
  Word finish(Parts& parts, size_t begin, bool with_tildes);
  void mark_tildes(Parts& parts, bool is_assignment, bool is_operand);

  Input& input_;
  SymbolTable& names_;
  NestedCommands& commands_;
  Arena* arena_ = nullptr;
  Buffer stack_;
  // The literal part being collected. It is ended before anything nested is read.
  Buffer text_;
  bool has_text_ = false;
  bool text_is_quoted_ = false;
  bool expands_ = true;
  // Where `$((` turned out to be `$( (`. Trying each only once keeps nested ones from taking exponential
  // time.
  List<size_t> not_arithmetic_;
};

}  // namespace simi
