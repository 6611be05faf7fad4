#include "script_reader/usage.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "script_reader/first_line.h"
#include "script_reader/foreign_syntax.h"
#include "script_reader/invocation.h"
#include "script_reader/spelling.h"
#include "script_reader/vocabulary.h"
#include "shell/base/text.h"
#include "shell/syntax/script.h"
#include "shell/syntax/walk.h"

namespace simi::reader {
namespace {

using enum Category;

constexpr int kDeepestEval = 8;  // Each level of `eval eval ...` is parsed anew.

// What the counters of a script and of the code in its strings gather together.
struct Gathered {
  const CodeHandler& handler;
  Usage usage;
  std::set<std::string> holding_text;  // Variables that are given something other than a number, as "$NAME".
  std::vector<Use> duplications;       // Each `>&$NAME`, by that name.
  std::size_t parsed_again = 0;
};

class Counter final : public Visitor {
 public:
  Counter(Gathered& gathered, std::string text, const Origin& origin)
      : gathered_(gathered),
        usage_(gathered.usage),
        parse_(std::move(text), gathered.parsed_again),
        origin_(origin) {}

  void count_script() {
    for (const ForeignSyntax& piece : parse_.pieces) count(kForeign, piece.name, piece.offset);
    for (const Command* command : parse_.script->commands()) walk(*command, *this);
    if (gathered_.handler) gathered_.handler(*parse_.script, text_, origin_);
    if (origin_.depth > 0) return;
    usage_.error = parse_.error;
    usage_.stop = parse_.script->error();
    std::set<std::size_t> lacking;
    for (const Use& use : usage_.uses) {
      if (use.category == kForeign && !is_silently_different(use.name)) lacking.insert(use.offset);
    }
    usage_.unreached = Unreached(*parse_.script, lacking);
  }

  bool enter(const Command& command) override {
    const Span span = command.span;
    if (const auto feature = feature_of(command)) count(feature->category, feature->name, span.begin);
    if (command.kind == CommandKind::kSimple) count_simple_command(command.as<SimpleCommand>());
    if (command.kind == CommandKind::kPipeline && command.as<Pipeline>().negated)
      count(kConstruct, "!", span.begin);
    if (command.kind == CommandKind::kFor) {
      usage_.variables.insert(fmt::format("${}", command.as<ForLoop>().name->name()));
      for (const Word& word : command.as<ForLoop>().words) count_braces(word);
    }
    if (command.kind == CommandKind::kCase) {
      for (const CaseCommand::Item& item : command.as<CaseCommand>().items) {
        for (const CompiledWord& pattern : item.patterns) patterns_.insert(&pattern.word);
      }
    }
    if (command.kind == CommandKind::kFunctionDefinition) {
      static const RE2 keyword(R"(^function\s+[^\s(])", RE2::Latin1);
      const std::string_view name = command.as<FunctionDefinition>().name;
      usage_.functions.emplace(name);
      if (!is_name(name) || is_special_builtin(name)) count(kExtension, "function name", span.begin);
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
    for (const WordPart& part : redirection.target.parts()) {
      if (redirection.kind == RedirectionKind::kDuplicateOutput && feature.category == kConstruct &&
          part.kind == PartKind::kVariable)
        gathered_.duplications.push_back(
            {kExtension, fmt::format("${}", part.name->name()), origin_.in_script(begin)});
    }
    if (redirection.kind != RedirectionKind::kHereDocument) return true;
    // A body whose delimiter is quoted holds only text.
    if (source_of(redirection.span).find_first_of("'\"\\") != std::string_view::npos) return false;
    quoted_words_[&redirection.target] = Surroundings::kHereDocument;
    return true;
  }

 private:
  void count(std::optional<Category> category, std::string_view name, std::size_t offset) {
    if (category == kConstruct || category == kExtension || category == kForeign) {
      usage_.uses.push_back({*category, std::string(name), origin_.in_script(offset)});
    } else if (category) {
      ++usage_[*category][std::string(name)];
    }
  }

  [[nodiscard]] std::string_view source_of(Span span) const {
    return text_.substr(std::min<std::size_t>(span.begin, text_.size()), span.end - span.begin);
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
    const std::string_view name = subject.name->name();
    if (has_default && part.modifier->kind == ModifierKind::kAssignDefault)
      usage_.variables.insert(fmt::format("${}", name));
    if (const std::optional<Category> dialect = dialect_of_variable(name); dialect && !has_default)
      count(dialect, fmt::format("${}", name), offset);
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
    for (const Assignment& assignment : command.assignments())
      note_assignment(assignment.value, command.word_count == 0);
    const Words words = command.words();
    if (words.empty() || words[0].bare_text() != "[[") {
      for (const Word& word : words) count_braces(word);
    }
    count_command(words);
  }

  // A script that sets $UID itself needs no shell to. SECONDS=0 only starts a clock, and RANDOM=1 seeds.
  void note_assignment(const Word& word, bool lasts = true) {
    static const RE2 seed(R"(SECONDS=0|RANDOM=(?:\d+|\$\$))");
    const std::string_view source = source_of(word.span);
    if (RE2::FullMatch(source, seed)) return;
    const std::string name = fmt::format("${}", source.substr(0, source.find('=')));
    usage_.variables.insert(name);
    if (source.find('=') == std::string_view::npos) return;
    std::string value = skeleton_of(word, '$');
    if (value.starts_with(name.substr(1) + '=')) value.erase(0, name.size());
    if (value.find_first_not_of("0123456789-$") != std::string::npos) gathered_.holding_text.insert(name);
    if (name == "$PATH" && lasts) usage_.search_paths.insert(value);
  }

  bool count_foreign_assignment(const Word& word) {
    static const RE2 assignment(R"(^[A-Za-z_]\w*(?:(\[[^]]*\])\+?|\+)=)", RE2::Latin1);
    std::string index;
    if (!RE2::PartialMatch(source_of(word.span), assignment, &index)) return false;
    count(kForeign, index.empty() ? "v+=text" : "array", word.span.begin);
    return true;
  }

  void count_command(Words words) {
    for (int wrappers = 0; !words.empty() && wrappers < kMostWrappers; ++wrappers) {
      const std::size_t offset = words[0].span.begin;
      if (count_foreign_assignment(words[0])) return;
      const std::optional<std::string> name = constant_text(words[0]);
      if (!name) return count(kConstruct, "computed command name", offset);
      count(dialect_of_command(*name), *name, offset);
      count_code(code_given_to(words));
      if (!is_builtin(*name)) {
        // `exec` and `command` pass over functions.
        if (!dialect_of_command(*name)) ++(wrappers > 0 ? usage_[kExternal] : usage_.calls)[*name];
        return;
      }
      count(kBuiltin, *name, offset);
      const Arguments arguments = read_builtin_arguments(words);
      count_options(*name, arguments.options);
      count_operands(*name, arguments.operands, offset);
      if (is_listed("[ [[ test", *name)) count_test(*name, words.subspan(1));
      words = wrapped_command(words);
    }
  }

  void count_options(const std::string& name, const std::vector<Option>& options) {
    for (const Option& option : options) {
      if (option.spelling.size() == 2)
        count(dialect_of_option(name, option.spelling[1]), name + ' ' + option.spelling, option.offset);
      if (name != "set" || !option.value) continue;
      count(dialect_of_shell_option(*option.value), "set -o " + *option.value, option.value_offset);
      if (option.value == "pipefail") count(kConstruct, "set pipefail", option.value_offset);
    }
  }

  void count_operands(const std::string& name, std::span<const Word* const> operands, std::size_t offset) {
    static const RE2 element(R"(^["']?[A-Za-z_]\w*\[)", RE2::Latin1);
    if (name == "read" && operands.empty()) count(kExtension, "read without a name", offset);
    if (name == "." && operands.size() > 1) count(kExtension, ". with arguments", operands[1]->span.begin);
    if (name == "." || name == "source") usage_.shares_functions = true;
    if (name == "printf" && !operands.empty()) count_format(*operands[0]);
    // The first word after `echo` is an operand only if there is no option.
    const bool is_plain_echo = name == "echo" && !operands.empty() && (operands[0] - 1)->span.begin == offset;
    for (const Word* word : operands.subspan(name == "trap" && operands.size() > 1 ? 1 : 0)) {
      const std::string text = text_of(*word);
      const std::size_t at = word->span.begin;
      if (const std::optional<Category> dialect = dialect_of_operand(name, text))
        count(dialect, fmt::format("{} {}", name, text), at);
      if (name == "read" || name == "getopts") usage_.variables.insert('$' + text);
      if (is_listed("export local readonly", name) && !count_foreign_assignment(*word) &&
          (word->is_assignment || name == "local"))
        note_assignment(*word);
      if (name == "unset" && RE2::PartialMatch(source_of(word->span), element)) count(kForeign, "array", at);
      if (is_plain_echo && std::ranges::any_of(word->parts(), has_escape))
        count(kExtension, "echo with a backslash", at);
    }
  }

  // One that dash's `echo` acts on, and ash's prints.
  static bool has_escape(const WordPart& part) {
    static const RE2 escape(R"(\\[abcfnrtv0\\])", RE2::Latin1);
    return part.kind == PartKind::kLiteral && RE2::PartialMatch(std::string_view(part.text()), escape);
  }

  void count_test(const std::string& name, Words words) {
    const auto is_at = [&](std::size_t at, std::string_view texts) {
      return at < words.size() && is_listed(texts, text_of(words[at]));
    };
    for (std::size_t at = 0; at + 1 < words.size(); ++at) {
      const bool is_first =
          at == 0 || is_at(at - 1, "! ( && ||") || (is_at(at - 1, "-a -o") && !is_at(at, "-a -o"));
      if (is_at(at + 1, "] ]]") || (is_first && is_at(at + 1, "= == !="))) continue;
      const std::string text = text_of(words[at]);
      if (const std::optional<Category> dialect = dialect_of_test_operator(name, text, is_first))
        count(dialect, fmt::format("{} {}", name, text), words[at].span.begin);
    }
  }

  void count_format(const Word& format) {
    static const RE2 directive(R"((?s)\\(.)|%[-+ #0-9.*$']*(?:([qQ])|(\()[^)]*\)T|.?))", RE2::Latin1);
    const std::string text = skeleton_of(format, 's');
    std::set<std::string> escapes;
    std::string escape;
    std::string quoting;
    std::string time;
    for (re2::StringPiece rest = text; RE2::FindAndConsume(&rest, directive, &escape, &quoting, &time);) {
      if (!quoting.empty()) count(kForeign, "printf %q", format.span.begin);
      if (!time.empty()) count(kForeign, "printf %(...)T", format.span.begin);
      if (is_listed("e x E u U", escape) && escapes.insert(escape).second)
        count(is_listed("e x", escape) ? kExtension : kForeign, "printf \\" + escape, format.span.begin);
    }
  }

  // Text that will be run, if it is constant.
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
  TolerantParse parse_;
  std::string_view text_ = parse_.text;
  Origin origin_;
  // Of the words that are about to be visited.
  std::map<const Word*, Surroundings> quoted_words_;
  std::set<const Word*> patterns_;
};

}  // namespace

std::set<std::string> Usage::search_folders() const {
  std::set<std::string> folders;
  for (const std::string& value : search_paths) {
    for (const std::string_view folder : split(value, ":")) {
      if (folder.starts_with('/') && folder.find('$') == std::string_view::npos) folders.emplace(folder);
    }
  }
  return folders;
}

bool Usage::is_lacking(const Use& use, bool is_for_bash) const {
  return use.category == kForeign && !unreached.holds(use.offset) &&
         (is_for_bash || !is_silently_different(use.name));
}

Usage usage_of(std::string_view script, const CodeHandler& handler) {
  Gathered gathered{handler};
  Usage& usage = gathered.usage;
  const std::string_view interpreter = last_name(intended_program(script));
  usage.shares_functions = interpreter.empty();
  usage[kInterpreter][std::string(interpreter.empty() ? "(none)" : interpreter)] = 1;
  Counter(gathered, std::string(script), {}).count_script();
  for (const std::string& function : usage.functions) usage.calls.erase(function);
  std::erase_if(usage.uses, [&](const Use& use) {
    return usage.functions.contains(use.name) || usage.variables.contains(use.name);
  });
  for (const Use& use : gathered.duplications) {
    if (gathered.holding_text.contains(use.name)) usage.uses.push_back({kExtension, ">&file", use.offset});
  }
  std::ranges::stable_sort(usage.uses, {}, &Use::offset);
  for (const Use& use : usage.uses) ++usage[use.category][use.name];
  return std::move(usage);
}

}  // namespace simi::reader
