// The signs of differences that one command or one word shows.
#include <re2/re2.h>

#include <algorithm>

#include "difftest/survey/signs.h"
#include "shell/syntax/walk.h"

namespace simi::difftest::survey {
namespace {

using reader::is_listed;
using reader::text_of;
using reader::Words;

// Each expression is compiled once.
bool holds(std::string_view text, const char* expression) {
  static std::map<const char*, RE2> compiled;
  return RE2::PartialMatch(text, compiled.try_emplace(expression, expression, RE2::Latin1).first->second);
}

// A built-in with an option or an operand of a certain form.
struct ArgumentSign {
  std::string_view name;
  std::string_view commands;
  const char* arguments;  // An expression for all of them, with a blank before each.
};

constexpr ArgumentSign kArgumentSigns[] = {
    {"wait-n", "wait", "^ -n"},
    {"posix-options", "cd", "^ -[LP]*e"},
    {"posix-options", "trap", "^ -p"},
    {"posix-options", "fc", ""},
    {"posix-options", "kill", "^ -(s )?\\S+ -- "},
    {"set-h", "set", "^( [-+]\\w+)* ([-+][a-gi-z]*h|[-+]o nolog)"},
    {"printf-without-operand", "printf", "^ [^%]*%[di][^% ]*$"},
    {"line-number-in-exit-trap", "trap", "(?s)LINENO.* (0|EXIT)( |$)"},
    {"cd-through-missing", "cd", "^( -L)? \\S*[^./ \\x02]/\\.\\.(/|$)"},
    {"test-three-operands", "[ test", "^ (\\( ! \\)|-[nz] -[ao] \\S+)( \\])?$"},
    {"echo-options", "echo", "^ -n*[eE][neE]*( |$)"},
};

bool may_vanish(const Word& word) {
  return word.may_split && std::ranges::none_of(word.parts(), [](const WordPart& part) {
           const bool has_value =
               part.kind == PartKind::kModified && part.modifier->kind <= ModifierKind::kLength &&
               part.modifier->kind != ModifierKind::kUseAlternative &&
               (part.modifier->operand.word.count > 0 || part.modifier->kind >= ModifierKind::kErrorIfUnset);
           return part.quoted || has_value || part.kind == PartKind::kLiteral ||
                  part.kind == PartKind::kArithmetic || part.is_special('#') || part.is_special('?') ||
                  part.is_special('$');
         });
}

bool has_part(const Word& word, bool quoted, const char* expression) {
  return std::ranges::any_of(word.parts(), [&](const WordPart& part) {
    return part.kind == PartKind::kLiteral && part.quoted == quoted && holds(part.text(), expression);
  });
}

class SignFinder final : public Visitor {
 public:
  SignFinder(std::string_view text, const ScriptFacts& facts, std::vector<Sign>& signs)
      : text_(text), facts_(facts), signs_(signs) {}

  bool enter(const Command& command) override {
    const std::size_t offset = command.span.begin;
    if (command.kind == CommandKind::kSimple) inspect(command.as<SimpleCommand>());
    if (command.kind == CommandKind::kCase) {
      for (const CaseCommand::Item& item : command.as<CaseCommand>().items)
        note(item.falls_through, "case-falls-through", item.span.begin);
    }
    if (command.kind == CommandKind::kPipeline && command.as<Pipeline>().commands.size() > 1 && offset > 0)
      note(holds(source_of({command.span.begin - 1, command.span.end}), "^[(`]jobs\\b"), "jobs-in-subshell",
           offset);
    if (command.kind == CommandKind::kPipeline && command.as<Pipeline>().negated) {
      const Command& negated = *command.as<Pipeline>().commands[0];
      note(negated.kind == CommandKind::kSimple && holds(source_of(negated.span), "^return\\b"),
           "negated-return", offset);
    }
    return true;
  }

  bool visit(const Redirection& redirection) override {
    if (redirection.kind != RedirectionKind::kHereDocument) return true;
    for (const WordPart& part : redirection.target.parts()) {
      const bool trims = part.kind == PartKind::kModified &&
                         part.modifier->kind >= ModifierKind::kSmallestPrefix &&
                         part.modifier->kind <= ModifierKind::kLargestSuffix;
      if (trims)
        note(has_quoted_pattern_in_variable(part.modifier->operand.word), "quoted-pattern-in-here-document",
             part.modifier->operand.word.span.begin);
    }
    const std::string_view delimiter = source_of(redirection.span);
    note(holds(delimiter, "^[^'\"\\\\]*\\$(\\(|\\{[^}]* )"), "expansion-in-delimiter",
         redirection.span.begin);
    return true;
  }

  bool visit(const Word& word) override {
    if (word.count > 0 && source_of(word.span).find("$'") != std::string_view::npos)
      note(holds(source_of(word.span), R"(^[^'"]*\$'(?:[^'\\]|\\.)*\\[ec])"), "dollar-quote-escapes",
           word.span.begin);
    return true;
  }

  bool visit(const WordPart& part) override {
    if (part.kind == PartKind::kArithmetic) inspect_arithmetic(part.arithmetic->word);
    if (part.kind == PartKind::kCommand && part.command != nullptr && part.command->span.begin >= 2) {
      const std::uint32_t start = part.command->span.begin - 2;
      note(source_of({start, start + 3}) == "$((", "subshell-opens-substitution", start);
    }
    if (part.kind != PartKind::kModified || (part.modifier->kind != ModifierKind::kReplaceFirst &&
                                             part.modifier->kind != ModifierKind::kReplaceAll))
      return true;
    const Word& pattern = part.modifier->operand.word;
    const std::size_t offset = pattern.span.begin;
    note(holds(source_of(pattern.span), R"(^[^"'\\]*("[^"\\]*/|'[^']*/))"), "quoted-slash-in-replacement",
         offset);
    note(part.modifier->subject.is_special('@') && part.quoted, "replacement-in-all-parameters", offset);
    if (const CompiledWord* second = part.modifier->second)
      note(holds(source_of(second->word.span), R"(^[^"'\\]*&)"), "ampersand-in-replacement",
           second->word.span.begin);
    return true;
  }

 private:
  void note(bool is_there, std::string_view name, std::size_t offset) {
    if (is_there) signs_.push_back({name, offset});
  }

  [[nodiscard]] std::string_view source_of(Span span) const {
    return text_.substr(std::min<std::size_t>(span.begin, text_.size()), span.end - span.begin);
  }

  [[nodiscard]] bool may_hold(const Word& word, const char* expression) const {
    return std::ranges::any_of(facts_.texts_in(word),
                               [&](const std::string& text) { return holds(text, expression); });
  }

  [[nodiscard]] bool has_quoted_pattern_in_variable(const Word& word) const {
    return !word.may_split && word.has_expansion && !holds(reader::skeleton_of(word, kUnknown), "[*?[]") &&
           may_hold(word, "[*?[]");
  }

  void inspect_arithmetic(const Word& expression) {
    const std::string text = reader::skeleton_of(expression, '1');
    note(holds(text, R"((?s)(&&|\|\|).*([^=!<>]=[^=]|\+\+|--|[/%]\s*[^1-9\s]))"), "unused-arithmetic-operand",
         expression.span.begin);
    static const RE2 kUpdate(R"((?s)(\w+)\s*[-+*/%]=(.*))", RE2::Latin1);
    if (std::string name, rest; RE2::PartialMatch(text, kUpdate, &name, &rest))
      note(std::ranges::any_of(std::array{name + "++", name + "--", "++" + name, "--" + name},
                               [&](const std::string& step) { return rest.find(step) != std::string::npos; }),
           "arithmetic-order", expression.span.begin);
  }

  void inspect(const SimpleCommand& command) {
    for (const auto& [name, value] : command.assignments())
      note(name->name() == "RANDOM" && !value.has_expansion, "random-sequence", value.span.begin);
    const Words words = reader::find_invocation(command, "busybox").words;
    const std::string name = words.empty() ? "" : text_of(words[0]);
    if (name.empty() || facts_.functions.contains(name)) return;
    const std::size_t offset = words[0].span.begin;
    for (const ArgumentSign& sign : kArgumentSigns) {
      if (!is_listed(sign.commands, name)) continue;
      std::string arguments;
      for (const Word& word : words.subspan(1)) arguments += ' ' + reader::skeleton_of(word, kUnknown);
      note(holds(arguments, sign.arguments), sign.name, offset);
    }
    if (name == "[[") inspect_conditional(words.subspan(1));
    if (name == "echo") inspect_echo(reader::read_builtin_arguments(words));
    if (name == "read" && reader::read_builtin_arguments(words).has("-t"))
      note(holds(source_of({command.span.end, command.span.end + 80}), R"(^\s*[^\n]*\$\?)"),
           "read-timeout-status", offset);
    if (name == "printf") inspect_printf(reader::read_builtin_arguments(words).operands);
    for (std::size_t at = 2; at + 1 < words.size() && is_listed("[ [[ test", name); ++at) {
      // What counts is whether the older file is missing.
      const std::string_view comparison = words[at].bare_text();
      if (is_listed("-nt -ot", comparison))
        note(!facts_.is_tested(words[comparison == "-nt" ? at + 1 : at - 1]), "newer-than-missing-file",
             words[at].span.begin);
    }
    // A script that keeps the whole list looks at the states in it.
    if (name == "jobs")
      note(words.size() == 1 && !holds(source_of({command.span.end, command.span.end + 1}), "[)`]"),
           "jobs-text", offset);
    for (const Redirection* item = command.redirections; name == "read" && item != nullptr; item = item->next)
      note(item->kind == RedirectionKind::kInput &&
               reader::skeleton_of(item->target, kUnknown).starts_with("/proc/sys/") &&
               !holds(text_of(item->target), "/kernel/(.*name|os.*|version|random/.*id)$"),
           "read-from-proc-sys", offset);
  }

  void inspect_echo(const reader::Arguments& arguments) {
    for (const Word* word : arguments.operands)
      note(!arguments.has("-e") && may_hold(*word, R"(\\[abcefnrtv0-7\\])"), "echo-backslash",
           word->span.begin);
  }

  void inspect_printf(const std::vector<const Word*>& operands) {
    if (operands.empty()) return;
    const std::string format = reader::skeleton_of(*operands[0], kUnknown);
    note(holds(format, R"(^(?:[^%]|%[^%]*?[%a-zA-Z])*%(?:\d+\$|-?[\d.]+b|[-+ #\d.]*[aA]))"),
         "printf-posix-formats", operands[0]->span.begin);
    const bool takes_numbers = holds(format, "^[^%]*%[-+ #\\d.]*[diouxX][^%]*$");
    for (const Word* word : std::span(operands).subspan(1))
      note(takes_numbers && holds(text_of(*word), "^[1-9]\\d*[^\\d]|^\\d{20}"), "printf-bad-number",
           word->span.begin);
  }

  void inspect_conditional(Words words) {
    const auto is_at = [&](std::size_t at, std::string_view texts) {
      return at < words.size() && is_listed(texts, words[at].bare_text());
    };
    for (std::size_t at = 0; at < words.size(); ++at) {
      const Word& word = words[at];
      const std::size_t offset = word.span.begin;
      const bool breaks_line =
          at > 0 && holds(source_of({words[at - 1].span.end, word.span.begin}), "(^|[^\\\\])\\n");
      note(is_at(at, "< > (") || breaks_line, "brackets-operator", offset);
      if (is_at(at - 1, "=~")) {
        note(has_part(word, false, "[|(]"), "brackets-bare-regex", offset);
        note(has_part(word, true, R"([][^$.*+?(){}|])") && holds(source_of(word.span), "[\"']"),
             "brackets-quoted-regex", offset);
      } else if (is_at(at - 1, "= == !=")) {
        // A pattern that starts with a name meets a file only by chance.
        note(word.may_glob && reader::skeleton_of(word, kUnknown).starts_with('/'), "brackets-operand",
             offset);
        note(has_part(word, true, "[*?[]") && holds(source_of(word.span), "[\"']"), "brackets-quoted-pattern",
             offset);
        note(has_quoted_pattern_in_variable(word), "brackets-quoted-variable", offset);
      } else {
        // An operand that vanishes leaves its operator as a string, which is true, or makes `!=` an error.
        const bool is_tested = at > 0 && holds(words[at - 1].bare_text(), "^-[a-yA-Z]$");
        note((word.may_glob && !is_at(at, "]]")) || (may_vanish(word) && (is_tested || is_at(at + 1, "!="))),
             "brackets-operand", offset);
      }
      constexpr std::string_view kComparisons = "-eq -ne -lt -le -gt -ge";
      note((is_at(at - 1, kComparisons) || is_at(at + 1, kComparisons)) &&
               holds(reader::skeleton_of(word, '1'), "[^-\\d]|.-"),
           "brackets-arithmetic", offset);
    }
  }

  std::string_view text_;
  const ScriptFacts& facts_;
  std::vector<Sign>& signs_;
};

}  // namespace

void find_signs_in_commands(const Script& code, std::string_view text, const ScriptFacts& facts,
                            std::vector<Sign>& signs) {
  SignFinder finder(text, facts, signs);
  for (const Command* command : code.commands()) walk(*command, finder);
}

}  // namespace simi::difftest::survey
