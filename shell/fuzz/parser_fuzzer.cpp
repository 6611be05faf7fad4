// Parses the input as a script, as a script with aliases and as a prompt, and reads all of each tree.
#include <algorithm>
#include <utility>

#include "shell/base/text.h"
#include "shell/fuzz/target.h"
#include "shell/syntax/parser.h"
#include "shell/syntax/script.h"
#include "shell/syntax/walk.h"

namespace simi::fuzz {
namespace {

// Aliases that chain, recur, end with a blank, span lines, and open or close every kind of construct.
constexpr std::pair<std::string_view, std::string_view> kAliases[] = {
    {"A", "B "},         {"B", "C x"},        {"C", "A; y "},       {"D", ""},
    {"E", " "},          {"F", "if x; then"}, {"G", "fi"},          {"H", "cat <<Z"},
    {"I", "x\ny\n"},     {"J", "x $("},       {"K", "x '"},         {"L", "x \"${y"},
    {"M", "x $(("},      {"N", "x &"},        {"O", "x \\"},        {"P", "case x in"},
    {"Q", "x $(Q) `Q`"}, {"R", "2>"},         {"S", "x <<Z\ny\nZ"}, {"T", "# x"},
    {"U", "x << "},      {"V", "[[ x =~ "},
};

class Aliases final : public ParseEnvironment {
 public:
  explicit Aliases(bool posix) : posix_(posix) {}

  [[nodiscard]] std::optional<std::string_view> find_alias(std::string_view name) const override {
    for (const auto& [alias, value] : kAliases) {
      if (alias == name) return value;
    }
    return std::nullopt;
  }
  [[nodiscard]] bool is_posix() const override { return posix_; }

 private:
  bool posix_;
};

// Checks what the layers above take for granted in a tree.
class Inspector final : public Visitor {
 public:
  // Spans and lines are checked against `source` where they are promised to be exact.
  explicit Inspector(std::optional<std::string_view> source) : source_(source) {}

  bool enter(const Command& command) override {
    check(command.span);
    if (source_ && !contains(*source_, '\0')) {
      const std::string_view before = slice(*source_, 0, command.span.begin);
      const size_t newlines = std::count(before.begin(), before.end(), '\n');
      require(command.line == newlines + 1, "a command's line is that of its offset");
    }
    if (command.kind == CommandKind::kFor) {
      require(is_name(command.as<ForLoop>().name->name()), "a loop's variable is a name");
    } else if (command.kind == CommandKind::kSimple) {
      for (const Assignment& assignment : command.as<SimpleCommand>().assignments()) {
        require(is_name(assignment.name->name()), "an assignment's target is a name");
      }
    }
    return true;
  }
  bool visit(const Word& word) override {
    check(word.span);
    const auto is_literal = [](const WordPart& part) { return part.kind == PartKind::kLiteral; };
    require(word.has_expansion || std::all_of(word.first, word.first + word.count, is_literal),
            "a word with an expansion says so");
    return true;
  }
  bool visit(const WordPart& part) override {
    if (part.kind <= PartKind::kAssignmentTilde) {
      require(part.characters[part.number] == '\0', "text is followed by a NUL");
      require(!contains(part.text(), '\0'), "text holds no NUL");
    } else if (part.kind == PartKind::kVariable) {
      require(is_name(part.name->name()), "a variable has a name");
    }
    return true;
  }
  bool visit(const Redirection& redirection) override {
    check(redirection.span);
    require(redirection.fd >= 0, "a descriptor is not negative");
    return true;
  }

 private:
  void check(Span span) const {
    require(!source_ || (span.begin <= span.end && span.end <= source_->size()),
            "a span lies within the source");
  }

  std::optional<std::string_view> source_;
};

void parse_as_script(std::string_view text) {
  const Script script(text);
  Inspector inspector(text);
  for (const Command* command : script.commands()) walk(*command, inspector);
  require(!script.error() || !script.error()->message.empty(), "an error has a message");
}

// As an interactive shell does: a tree for each command, and on to the next line after an error.
void parse_with_aliases(std::string_view text, SymbolTable& names) {
  StringSource source(text);
  const Aliases aliases(text.size() % 2 == 1);
  Parser parser(source, names, &aliases);
  Inspector inspector(std::nullopt);
  while (!parser.is_exhausted()) {
    Tree tree;
    const Command* command = parser.parse_complete_command(tree, true);
    if (!command) continue;
    require(!parser.error(), "a command comes without an error");
    require(!contains(tree.text_of(*command), '\0'), "a command's text holds no NUL");
    walk(*command, inspector);
  }
}

void parse_as_prompt(std::string_view text, SymbolTable& names) {
  StringSource source(text);
  Parser parser(source, names, nullptr);
  Tree tree;
  const Word word = parser.parse_expandable_text(tree);
  Inspector inspector(text);
  if (!parser.error()) walk(word, inspector);
}

}  // namespace
}  // namespace simi::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace simi::fuzz;
  const std::string_view text = as_text(data, size);
  simi::SymbolTable names;
  parse_as_script(text);
  parse_with_aliases(text, names);
  parse_as_prompt(text, names);
  require(names.sorted().empty(), "names go with the trees that held them");
  return 0;
}
