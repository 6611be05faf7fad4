// The shell grammar (XCU 2.10), one complete command at a time. To parse a whole text, see script.h.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "shell/syntax/input.h"
#include "shell/syntax/lexer.h"
#include "shell/syntax/source.h"
#include "shell/syntax/tree.h"
#include "shell/syntax/word_reader.h"

namespace simi {

class Parser final : NestedCommands, Pinned {
 public:
  // `names` interns variable names. Without an environment there are no aliases.
  Parser(Source& source, SymbolTable& names, const ParseEnvironment* environment, uint32_t first_line = 1,
         uint32_t first_offset = 0);

  // Null for a line without a command, at the end of the source, and on an error.
  const Command* parse_complete_command(Tree& tree, bool keep_text = false);
  // The whole source as text with expansions in it, as for a prompt.
  Word parse_expandable_text(Tree& tree);

  // These describe the latest parse.
  [[nodiscard]] const std::optional<SyntaxError>& error() const { return input_.error(); }
  [[nodiscard]] const SyntaxWarning& warning() const { return input_.warning(); }
  [[nodiscard]] bool met_end() const { return met_end_; }
  // Whether it is known that no further command follows.
  [[nodiscard]] bool is_exhausted() const { return met_end_ || input_.is_exhausted(); }

 private:
  // The token that began a construct, for its node and for messages.
  struct Opening {
    std::string_view spelling;
    uint32_t line;
    uint32_t begin;
  };

  const Command* parse_parenthesized(std::string_view opener) override;
  const Command* parse_backquoted(const Excerpt& excerpt) override;

  const Command* list(bool ends_at_newline);
  const Command* required_list(TokenKind closer, const Opening& opening);
  const Command* background(const Command& body, const Opening& opening, size_t position);
  const Command* and_or();
  const Command* pipeline();
  const Command* command();
  Command* compound_command();
  Command* group(CommandKind kind, TokenKind closer, const Opening& opening);
  Command* if_clause(const Opening& opening);
  Command* loop(CommandKind kind, const Opening& opening);
  Command* for_clause(const Opening& opening);
  Command* case_clause(const Opening& opening);
  bool case_item(CaseCommand::Item& item, const Opening& opening);
  const Command* function_definition(const Word& name, const Opening& opening);
  const Command* simple_command();
  void conditional_words(Pile<Word>& words);
  Assignment assignment(const Word& word);
  bool redirection(const Redirection**& link);

  void start(Tree& tree);
  Opening opening_here();
  bool accept(TokenKind kind);
  bool expect(TokenKind kind, const Opening& opening);
  const Token& skip_newlines();
  const Token& skip_to_command();
  std::nullptr_t unexpected(std::string_view expected = {}, const Opening* opening = nullptr);
  Command header(CommandKind kind, const Opening& opening) const {
    return {kind, opening.line, {opening.begin, lexer_.last_end()}};
  }

  Input input_;
  WordReader words_;
  Lexer lexer_;
  SymbolTable& names_;
  const ParseEnvironment* environment_;
  Tree* tree_ = nullptr;
  Buffer stack_;
  bool met_end_ = false;
  // How much of the input's text is still needed: all of it within a word or on request, and otherwise the
  // start of each open command, which may turn out to run in the background.
  size_t needed_text_ = 0;
};

}  // namespace simi
