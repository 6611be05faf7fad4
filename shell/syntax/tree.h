// The syntax tree (XCU 2.9 and 2.10). Nodes are plain data in an arena, and read-only but for their caches,
// which upper layers fill when a node first runs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "shell/base/arena.h"
#include "shell/base/symbol.h"
#include "shell/syntax/source.h"

namespace simi {

// Byte offsets in the source, the end excluded, also for what stands in backquotes and here-documents. Within
// one complete command, the value of an alias counts in place of its name, and NUL bytes do not count.
struct Span {
  uint32_t begin;
  uint32_t end;
};

struct Command;
struct Modifier;
struct Arithmetic;
// What upper layers compile words to.
class Pattern;
struct CompiledArithmetic;

enum class PartKind : uint8_t {
  kLiteral,          // text(), with its quotes and escapes removed
  kTilde,            // text() is the whole prefix: "~" or "~user"
  kAssignmentTilde,  // The same, after `=` or next to `:`; plain text unless the word is an assignment
  kVariable,         // $name
  kPositional,       // $1; `number` is the position, and 0 for $0
  kSpecial,          // $@ $* $# $? $- $$ $!; `number` is the character
  kModified,         // ${...} with an operator
  kArithmetic,       // $((...))
  kCommand,          // $(...); `command` is null if it is empty
  kBackquoted,       // `...`; likewise
  kProcessInput,     // <(...); likewise
  kProcessOutput,    // >(...); likewise
};

struct WordPart {
  PartKind kind;
  bool quoted;
  uint32_t number;  // For text, its size.
  union {
    const char* characters;
    Symbol* name;
    const Modifier* modifier;
    const Arithmetic* arithmetic;
    const Command* command;
  };

  [[nodiscard]] CString text() const { return CString::terminated(characters, number); }
  [[nodiscard]] bool is_special(char c) const {
    return kind == PartKind::kSpecial && number == static_cast<uint32_t>(c);
  }
};

struct Word {
  const WordPart* first;
  uint32_t count;
  bool has_expansion : 1;  // Some part is not a literal.
  bool may_split : 1;      // It holds an unquoted expansion, or $@.
  bool may_glob : 1;       // Its unquoted literal text holds a pattern.
  bool is_assignment : 1;  // It starts with an unquoted `name=`.
  Span span;

  [[nodiscard]] std::span<const WordPart> parts() const { return {first, count}; }
  // One run of text, quoted or not, which is then `first->text()`.
  [[nodiscard]] bool is_literal() const { return count == 1 && !has_expansion; }
  // The text of a word with no quoting and no expansion, and otherwise nothing.
  [[nodiscard]] std::string_view bare_text() const {
    return is_literal() && !first->quoted ? first->text() : CString();
  }
};

enum class ModifierKind : uint8_t {
  kUseDefault,      // ${x-word}
  kAssignDefault,   // ${x=word}
  kErrorIfUnset,    // ${x?word}
  kUseAlternative,  // ${x+word}
  kLength,          // ${#x}
  kSmallestPrefix,  // ${x#pattern}
  kLargestPrefix,   // ${x##pattern}
  kSmallestSuffix,  // ${x%pattern}
  kLargestSuffix,   // ${x%%pattern}
  kReplaceFirst,    // ${x/pattern/second}
  kReplaceAll,      // ${x//pattern/second}
  kSubstring,       // ${x:offset:second}
  kInvalid,  // As in ash, an error only when expanded: scripts keep other shells' syntax in dead branches.
};

// A word that is used as a pattern or as an arithmetic expression, with its compiled form.
struct CompiledWord {
  Word word;
  union {
    mutable const Pattern* pattern;
    mutable const CompiledArithmetic* arithmetic;
  };
};

struct Arithmetic : CompiledWord {};

struct Modifier {
  WordPart subject;  // kVariable, kPositional or kSpecial
  ModifierKind kind;
  bool colon;  // An empty value counts as unset.
  CompiledWord operand;
  const CompiledWord* second;  // May be null.
};

enum class RedirectionKind : uint8_t {
  kInput,            // <
  kOutput,           // >
  kClobber,          // >|
  kAppend,           // >>
  kReadWrite,        // <>
  kDuplicateInput,   // <&
  kDuplicateOutput,  // >&
  kBothOutputs,      // &>
  kHereDocument,     // << and <<-
  kHereString,       // <<<
};

struct Redirection {
  const Redirection* next;
  RedirectionKind kind;
  int fd;
  Span span;    // The operator and its word.
  Word target;  // For a here-document, its body; that span includes the delimiter's line.
};

struct Assignment {
  Symbol* name;
  Word value;  // Its span includes `name=`.
};

enum class CommandKind : uint8_t {
  kSimple,
  kPipeline,
  kAndOr,
  kList,
  kBackground,
  kBraceGroup,
  kSubshell,
  kIf,
  kWhile,
  kUntil,
  kFor,
  kCase,
  kFunctionDefinition,
};

// A list, and-or list or pipeline of one command is that command itself.
struct Command {
  CommandKind kind;
  uint32_t line;  // For LINENO and messages. Tree::place_of gives the line in a file.
  Span span;
  const Redirection* redirections;

  template <class Node>
  [[nodiscard]] const Node& as() const {
    return static_cast<const Node&>(*this);
  }
};

// kSimple. `[[ ... ]]` is one too, with its operators as words. Its assignments and then its words follow it
// in memory, so it cannot be copied out of its tree.
struct SimpleCommand : Command {
  uint32_t assignment_count;
  uint32_t word_count;
  mutable Symbol* name;  // A cache, where the first word is always the same name.

  [[nodiscard]] std::span<const Assignment> assignments() const {
    return {reinterpret_cast<const Assignment*>(this + 1), assignment_count};
  }
  [[nodiscard]] std::span<const Word> words() const {
    return {reinterpret_cast<const Word*>(assignments().data() + assignment_count), word_count};
  }
};

// kList.
struct CompoundList : Command {
  std::span<const Command* const> commands;
};

// kPipeline.
struct Pipeline : CompoundList {
  bool negated;
};

// kAndOr.
struct AndOrList : Command {
  struct Item {
    const Command* command;
    bool after_success;  // It follows `&&` rather than `||`; true for the first.
  };
  std::span<const Item> items;
};

// kBraceGroup and kSubshell.
struct Group : Command {
  const Command* body;
};

// kBackground.
struct Background : Group {
  static constexpr size_t kLongestText = 200;

  std::string_view text;  // The start of the body's source, for `jobs`.
};

// kIf.
struct IfCommand : Command {
  struct Clause {
    const Command* condition;  // Null for `else`.
    const Command* body;
  };
  std::span<const Clause> clauses;
};

// kWhile and kUntil.
struct Loop : Command {
  const Command* condition;
  const Command* body;
};

// kFor.
struct ForLoop : Command {
  Symbol* name;
  bool has_words;  // Without `in`, the loop is over the positional parameters.
  std::span<const Word> words;
  const Command* body;
};

// kCase.
struct CaseCommand : Command {
  struct Item {
    std::span<const CompiledWord> patterns;
    const Command* body;  // May be null.
    bool falls_through;   // It ends with `;&`.
    Span span;
  };
  Word subject;
  std::span<const Item> items;
};

// kFunctionDefinition.
struct FunctionDefinition : Command {
  std::string_view name;  // Empty if it was spelled with quotes or an expansion: no command can call that.
  const Command* body;
};

// One complete command and the memory that it lives in. A function keeps its tree alive by a reference.
class Tree : public Arena {
 public:
  void retain() { ++references_; }
  void release() {
    if (--references_ == 0) delete this;
  }

  // The file and line of one of this tree's commands, given the command's `line`. What an alias or `eval`
  // made stands on the line of the alias's name or of the `eval`.
  [[nodiscard]] Place place_of(uint32_t line) const {
    return {origin_.file, origin_.line > 0 ? origin_.line : line};
  }
  void set_origin(const Place& origin) { origin_ = {copy(origin.file), origin.line}; }

  // The script that messages blame while one of this tree's functions runs. It lies in the tree.
  std::string_view source_name;

  // The source of a node, if the parser was asked to keep it.
  [[nodiscard]] std::string_view text_of(const Command& command) const {
    const size_t begin = command.span.begin - text_offset_;
    return begin < text_.size() ? text_.substr(begin, command.span.end - command.span.begin)
                                : std::string_view();
  }
  void keep_text(std::string_view text, uint32_t offset) {
    text_ = copy(text);
    text_offset_ = offset;
  }

 private:
  Place origin_{};
  std::string_view text_;
  uint32_t text_offset_ = 0;
  uint32_t references_ = 1;
};

// One reference to a tree on the heap, for the length of a scope.
class TreeRef : Pinned {
 public:
  TreeRef() : tree_(new Tree) {}
  explicit TreeRef(Tree& tree) : tree_(&tree) { tree.retain(); }
  ~TreeRef() { tree_->release(); }
  Tree& operator*() const { return *tree_; }

 private:
  Tree* tree_;
};

}  // namespace simi
