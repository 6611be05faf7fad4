#include "difftest/survey/usage.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "difftest/survey/foreign_syntax.h"
#include "difftest/survey/spelling.h"
#include "difftest/survey/vocabulary.h"
#include "shell/syntax/script.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

using enum Category;
using Words = std::span<const Word>;

// Each level of `eval eval ...` is parsed anew, and so is a script after each piece of foreign syntax. Both
// are bounded to keep the time linear.
constexpr int kDeepestEval = 8;
constexpr std::size_t kMostBytesParsedAgain = 64 << 20;

// Empty for a word with an expansion.
std::string text_of(const Word& word) { return constant_text(word).value_or(""); }

bool is_option(std::string_view text) { return text.size() > 1 && text.starts_with('-'); }

// What the counters of a script and of the code in its strings gather together.
struct Gathered {
  Usage usage;
  std::set<std::string> assigned;  // As "$NAME".
  std::size_t parsed_again = 0;
};

// Where the code in a string stands in its script.
struct Origin {
  std::size_t offset = 0;
  bool is_verbatim = true;  // Otherwise all of it is said to stand at `offset`.
  int depth = 0;
};

class Counter final : public Visitor {
 public:
  Counter(Gathered& gathered, std::string text, const Origin& origin)
      : gathered_(gathered), usage_(gathered.usage), text_(std::move(text)), origin_(origin) {}

  void count_script() {
    for (;; gathered_.parsed_again += text_.size()) {
      const Script script(text_);
      const std::optional<SyntaxError>& error = script.error();
      if (origin_.depth == 0 && !usage_.error) usage_.error = error;
      if (error && gathered_.parsed_again < kMostBytesParsedAgain) {
        if (const std::optional<ForeignSyntax> syntax = replace_foreign_syntax(text_, error->offset)) {
          count(kForeign, syntax->name, syntax->offset);
          continue;
        }
      }
      if (origin_.depth == 0) usage_.stop = error;
      for (const Command* command : script.commands()) walk(*command, *this);
      return;
    }
  }

  bool enter(const Command& command) override {
    const Span span = command.span;
    if (const auto feature = feature_of(command)) count(feature->category, feature->name, span.begin);
    if (command.kind == CommandKind::kSimple) count_simple_command(command.as<SimpleCommand>());
    if (command.kind == CommandKind::kPipeline && command.as<Pipeline>().negated)
      count(kConstruct, "!", span.begin);
    if (command.kind == CommandKind::kFor) {
      gathered_.assigned.insert(fmt::format("${}", command.as<ForLoop>().name->name()));
      for (const Word& word : command.as<ForLoop>().words) count_braces(word);
    }
    if (command.kind == CommandKind::kCase) {
      for (const CaseCommand::Item& item : command.as<CaseCommand>().items) {
        for (const CompiledWord& pattern : item.patterns) patterns_.insert(&pattern.word);
      }
    }
    if (command.kind == CommandKind::kFunctionDefinition) {
      static const RE2 keyword(R"(^function\s+[^\s(])", RE2::Latin1);
      usage_.functions.emplace(command.as<FunctionDefinition>().name);
      if (RE2::PartialMatch(source_of(span), keyword)) count(kExtension, "function keyword", span.begin);
    }
    if (command.kind == CommandKind::kSubshell && is_arithmetic_command(command.as<Group>())) {
      count(kForeign, "(( ))", span.begin);
      return false;
    }
    return true;
  }

  bool visit(const Word& word) override {
    if (word.may_glob && word.bare_text() != "[[" && word.bare_text() != "[")
      count(kConstruct, "pattern", word.span.begin);
    const auto quoted = quoted_words_.extract(&word);
    const Spelling spelling = spelling_of(word, text_, quoted ? quoted.mapped() : Surroundings::kNone);
    count_dollar_forms(spelling);
    const bool is_pattern = patterns_.erase(&word) > 0 || word.may_glob;
    if (const std::size_t at = spelling.shape.find("[^"); is_pattern && at != std::string::npos)
      count(kExtension, "[^...]", spelling.shape_offsets[at]);
    for (std::size_t part = 0; part < word.count; ++part)
      count_part(word.parts()[part], spelling.part_offsets[part]);
    return true;
  }

  bool visit(const Redirection& redirection) override {
    static const RE2 descriptor(R"(\{[A-Za-z_]\w*\}$)", RE2::Latin1);
    constexpr std::uint32_t kLongestName = 64;
    const std::uint32_t begin = redirection.span.begin;
    re2::StringPiece name;
    const std::string_view before = source_of({begin - std::min(begin, kLongestName), begin});
    if (descriptor.Match(before, 0, before.size(), RE2::UNANCHORED, &name, 1) &&
        !before.substr(0, before.size() - name.size()).ends_with('$')) {
      count(kForeign, "{fd}>file", begin - name.size());
    }
    const Feature feature = feature_of(redirection);
    count(feature.category, feature.name, begin);
    if (redirection.kind != RedirectionKind::kHereDocument) return true;
    // A body whose delimiter is quoted holds only text.
    if (source_of(redirection.span).find_first_of("'\"\\") != std::string_view::npos) return false;
    quoted_words_[&redirection.target] = Surroundings::kHereDocument;
    return true;
  }

 private:
  void count(std::optional<Category> category, std::string_view name, std::size_t offset) {
    if (category == kExtension || category == kForeign) {
      usage_.uses.push_back(
          {*category, std::string(name), origin_.offset + (origin_.is_verbatim ? offset : 0)});
    } else if (category) {
      ++usage_[*category][std::string(name)];
    }
  }

  [[nodiscard]] std::string_view source_of(Span span) const {
    return std::string_view(text_).substr(std::min<std::size_t>(span.begin, text_.size()),
                                          span.end - span.begin);
  }

  // `((a) | (b))` is two subshells in any shell.
  [[nodiscard]] bool is_arithmetic_command(const Group& outer) const {
    const Command& inner = *outer.body;
    return inner.kind == CommandKind::kSubshell && inner.span.begin == outer.span.begin + 1 &&
           source_of({inner.span.end - 1, outer.span.end}).starts_with("))");
  }

  void count_dollar_forms(const Spelling& spelling) {
    bool has_escapes = false;
    for (const auto [second, offset] : spelling.dollar_forms) {
      if (second == '[') count(kForeign, "$[ ]", offset);
      if (second == '"') count(kForeign, "$\"...\"", offset);
      if (second == '\'' && !std::exchange(has_escapes, true)) count(kConstruct, "$'...'", offset);
    }
  }

  void count_part(const WordPart& part, std::size_t offset) {
    if (const auto feature = feature_of(part)) count(feature->category, feature->name, offset);
    if (part.kind == PartKind::kArithmetic) {
      quoted_words_[&part.arithmetic->word] = Surroundings::kDoubleQuotes;
      count_arithmetic(part.arithmetic->word, offset);
    }
    // ${UID:-0} provides for a shell that lacks the variable.
    const bool has_default =
        part.kind == PartKind::kModified && part.modifier->kind <= ModifierKind::kUseAlternative;
    if (part.kind == PartKind::kModified && !has_default) patterns_.insert(&part.modifier->operand.word);
    if (has_default && part.quoted) quoted_words_[&part.modifier->operand.word] = Surroundings::kDoubleQuotes;
    const WordPart& subject = part.kind == PartKind::kModified ? part.modifier->subject : part;
    if (subject.kind != PartKind::kVariable || subject.name == nullptr) return;
    const std::optional<Category> dialect = dialect_of_variable(subject.name->name());
    if (dialect != kForeign || !has_default) count(dialect, fmt::format("${}", subject.name->name()), offset);
  }

  void count_arithmetic(const Word& expression, std::size_t offset) {
    static const RE2 variable(R"(\b([A-Za-z_]\w*)(\[?))", RE2::Latin1);
    for (const WordPart& part : expression.parts()) {
      if (part.kind != PartKind::kLiteral) continue;
      const std::string_view text = part.text();
      for (std::string_view symbol : {"**", "++", "--", ",", "#"}) {
        if (text.find(symbol) != std::string_view::npos)
          count(kExtension, fmt::format("$(( {} ))", symbol), offset);
      }
      std::string name;
      std::string bracket;
      for (re2::StringPiece rest = text; RE2::FindAndConsume(&rest, variable, &name, &bracket);)
        bracket.empty() ? count(dialect_of_variable(name), '$' + name, offset)
                        : count(kForeign, "array", offset);
    }
  }

  void count_braces(const Word& word) {
    static const RE2 braces(
        R"(\{(?:[^{}]*(?:\{[^{}]*\}[^{}]*)*(,)[^{}]*(?:\{[^{}]*\}[^{}]*)*|(?:(?:-?\d+|\x02)\.\.(?:-?\d+|\x02)|[A-Za-z]\.\.[A-Za-z])(?:\.\.-?\d+)?)\})",
        RE2::Latin1);
    const auto has_brace = [](const WordPart& part) {
      return part.kind == PartKind::kLiteral && !part.quoted &&
             part.text().find('{') != std::string_view::npos;
    };
    if (std::ranges::none_of(word.parts(), has_brace)) return;
    const Spelling spelling = spelling_of(word, text_, Surroundings::kNone);
    const std::string& shape = spelling.shape;
    re2::StringPiece groups[2];
    for (std::size_t from = 0;
         braces.Match(shape, from, shape.size(), RE2::UNANCHORED, groups, std::size(groups));) {
      const std::size_t start = groups[0].data() - shape.data();
      count(kForeign, groups[1].empty() ? "{1..9}" : "{a,b}", spelling.shape_offsets[start]);
      from = start + groups[0].size();
    }
  }

  void count_simple_command(const SimpleCommand& command) {
    for (const Assignment& assignment : command.assignments()) note_assignment(assignment.value);
    const Words words = command.words();
    if (words.empty() || words[0].bare_text() != "[[") {
      for (const Word& word : words) {
        if (!word.is_assignment) count_braces(word);
      }
    }
    count_command(words);
  }

  // A script that sets $UID itself needs no shell to. SECONDS=0 only starts bash's clock.
  void note_assignment(const Word& word) {
    const std::string_view source = source_of(word.span);
    if (source != "SECONDS=0")
      gathered_.assigned.insert(fmt::format("${}", source.substr(0, source.find('='))));
  }

  bool count_foreign_assignment(const Word& word) {
    static const RE2 assignment(R"(^[A-Za-z_]\w*(?:(\[[^]]*\])\+?|\+)=)", RE2::Latin1);
    std::string index;
    if (!RE2::PartialMatch(source_of(word.span), assignment, &index)) return false;
    count(kForeign, index.empty() ? "v+=text" : "array", word.span.begin);
    return true;
  }

  void count_command(Words words) {
    for (bool is_wrapped = false; !words.empty(); is_wrapped = true) {
      const std::size_t offset = words[0].span.begin;
      if (count_foreign_assignment(words[0])) return;
      const std::optional<std::string> name = constant_text(words[0]);
      if (!name) return count(kConstruct, "computed command name", offset);
      count(dialect_of_command(*name), *name, offset);
      if (!is_builtin(*name)) {
        // `exec` and `command` pass over functions.
        if (!dialect_of_command(*name)) ++(is_wrapped ? usage_[kExternal] : usage_.calls)[*name];
        return;
      }
      count(kBuiltin, *name, offset);
      count_arguments(*name, words.subspan(1));
      count_form_of_call(*name, words);
      count_what_it_takes_in(*name, words.subspan(1));
      words = wrapped_command(*name, words.subspan(1));
    }
  }

  // The command that `exec` or `command` runs; nothing for any other built-in.
  static Words wrapped_command(std::string_view name, Words arguments) {
    if (name != "exec" && name != "command") return {};
    while (!arguments.empty() && is_option(text_of(arguments[0]))) {
      const std::string option = text_of(arguments[0]);
      if (option.find_first_of("vV") != std::string_view::npos) return {};
      arguments = arguments.subspan(option == "-a" && arguments.size() > 1 ? 2 : 1);
    }
    return arguments;
  }

  void count_arguments(std::string_view name, Words arguments) {
    // Only `read` and `set` have options with values among those that are counted.
    bool in_options = true;
    bool is_value = false;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const std::size_t offset = arguments[index].span.begin;
      const std::string text = text_of(arguments[index]);
      count(dialect_of_operand(name, text), fmt::format("{} {}", name, text), offset);
      if (is_test_operator(name, arguments, index)) count(kForeign, fmt::format("{} {}", name, text), offset);
      if (std::exchange(is_value, false)) {
        if (name == "set" && is_foreign_shell_option(text)) count(kForeign, "set -o " + text, offset);
        continue;
      }
      const bool has_options = is_option(text) || (name == "set" && text.starts_with('+'));
      in_options = in_options && (has_options || name == "read") && text != "--";
      if (name == "echo" && text.find_first_not_of("-neE") != std::string_view::npos) in_options = false;
      if (name == "kill" && text != "-n") in_options = false;
      if (name == "read" && !has_options) gathered_.assigned.insert('$' + text);
      for (std::size_t at = 1; in_options && has_options && at < text.size(); ++at) {
        count(dialect_of_option(name, text[at]), fmt::format("{} -{}", name, text[at]), offset);
        const std::string_view with_values = name == "read" ? "dinNptu" : name == "set" ? "o" : "";
        if (with_values.find(text[at]) == std::string_view::npos) continue;
        is_value = at + 1 == text.size();
        break;
      }
    }
  }

  // What no single option or operand shows. `words` begins with the command's name.
  void count_form_of_call(std::string_view name, Words words) {
    static const RE2 only_options(R"(^\S+(?:\s+-[rs]*(?:[dnptu]\s*(?:"[^"]*"|'[^']*'|[^\s"']+))?)*$)",
                                  RE2::Latin1);
    static const RE2 element(R"(^["']?[A-Za-z_]\w*\[)", RE2::Latin1);
    const std::uint32_t begin = words.front().span.begin;
    if (name == "read" && RE2::PartialMatch(source_of({begin, words.back().span.end}), only_options))
      count(kExtension, "read without a name", begin);
    if (name == "." && words.size() > 2 && text_of(words[1]) != "--")
      count(kExtension, ". with arguments", words[2].span.begin);
    const bool is_plain_echo = name == "echo" && words.size() > 1 && !is_option(text_of(words[1]));
    for (const Word& word : words.subspan(1)) {
      if (name == "unset" && RE2::PartialMatch(source_of(word.span), element))
        count(kForeign, "array", word.span.begin);
      if (is_plain_echo && std::ranges::any_of(word.parts(), has_escape))
        count(kExtension, "echo with a backslash", word.span.begin);
    }
  }

  // One that dash's `echo` acts on, and ash's prints.
  static bool has_escape(const WordPart& part) {
    static const RE2 escape(R"(\\[abcfnrtv0\\])", RE2::Latin1);
    return part.kind == PartKind::kLiteral && RE2::PartialMatch(std::string_view(part.text()), escape);
  }

  // bash's unary operators, where they stand first in an expression and have their operand.
  static bool is_test_operator(std::string_view name, Words arguments, std::size_t index) {
    const auto is_at = [&](std::size_t at, std::string_view texts) {
      return at < arguments.size() && is_among(text_of(arguments[at]), texts);
    };
    const bool is_first = index == 0 || is_at(index - 1, "! ( && ||");
    const bool is_unary =
        is_first ? is_at(index, "-a -o -v -R -N") : is_at(index - 1, "-a -o") && is_at(index, "-v -R -N");
    return is_among(name, "[ [[ test") && is_unary && index + 1 < arguments.size() &&
           !is_at(index + 1, "= == != ] ]]");
  }

  // The operands that are more than text: a file to read, code, assignments and formats.
  void count_what_it_takes_in(std::string_view name, Words arguments) {
    if (name == "." || name == "source") usage_.shares_functions = true;
    if (name == "eval") count_code(arguments);
    if (name == "trap" && arguments.size() > 1 && !text_of(arguments[0]).starts_with('-'))
      count_code(arguments.first(1));
    if (is_among(name, "export local readonly")) {
      for (const Word& word : arguments) {
        if (!count_foreign_assignment(word)) note_assignment(word);
      }
    }
    if (name != "printf" || arguments.empty()) return;
    const std::string first = text_of(arguments[0]);
    if (const std::size_t format = first == "--" ? 1 : first == "-v" ? 2 : 0; format < arguments.size())
      count_format(arguments[format]);
  }

  void count_format(const Word& format) {
    static const RE2 conversion(R"((?s)\\.|%[-+ #0-9.*$']*(?:([qQ])|(\()[^)]*\)T|.?))", RE2::Latin1);
    for (const WordPart& part : format.parts()) {
      if (part.kind != PartKind::kLiteral) continue;
      std::string quoting;
      std::string time;
      for (re2::StringPiece rest = std::string_view(part.text());
           RE2::FindAndConsume(&rest, conversion, &quoting, &time);) {
        if (!quoting.empty()) count(kForeign, "printf %q", format.span.begin);
        if (!time.empty()) count(kForeign, "printf %(...)T", format.span.begin);
      }
    }
  }

  // Text that a built-in will run, if it is constant.
  void count_code(Words words) {
    if (words.empty()) return;
    std::string code;
    for (const Word& word : words) {
      const std::optional<std::string> text = constant_text(word);
      if (!text) return count(kConstruct, "computed code", word.span.begin);
      code += *text + ' ';
    }
    code.pop_back();
    if (origin_.depth == kDeepestEval) return;
    const std::size_t start = source_of({words.front().span.begin, words.back().span.end}).find(code);
    const bool is_verbatim = origin_.is_verbatim && start != std::string_view::npos;
    const std::size_t offset = origin_.is_verbatim ? words.front().span.begin + (is_verbatim ? start : 0) : 0;
    Counter(gathered_, std::move(code), {origin_.offset + offset, is_verbatim, origin_.depth + 1})
        .count_script();
  }

  Gathered& gathered_;
  Usage& usage_;
  std::string text_;
  Origin origin_;
  // Of the words that are about to be visited.
  std::map<const Word*, Surroundings> quoted_words_;
  std::set<const Word*> patterns_;
};

}  // namespace

Usage usage_of(std::string_view script) {
  static const RE2 shebang(
      R"(^(?:\xef\xbb\xbf)?#![ \t]*(?:\S*/(?:env|busybox)[ \t]+(?:-\S+[ \t]+)*)?(?:\S*/)?(\S+))",
      RE2::Latin1);
  Gathered gathered;
  Usage& usage = gathered.usage;
  std::string interpreter = "(none)";
  usage.shares_functions = !RE2::PartialMatch(script, shebang, &interpreter);
  usage[kInterpreter][interpreter] = 1;
  Counter(gathered, std::string(script), {}).count_script();
  for (const std::string& function : usage.functions) usage.calls.erase(function);
  std::erase_if(usage.uses, [&](const Use& use) {
    return usage.functions.contains(use.name) ||
           (use.category == kForeign && gathered.assigned.contains(use.name));
  });
  std::ranges::stable_sort(usage.uses, {}, &Use::offset);
  for (const Use& use : usage.uses) ++usage[use.category][use.name];
  return std::move(usage);
}

}  // namespace simi::difftest
