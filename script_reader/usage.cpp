#include "script_reader/usage.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "script_reader/first_line.h"
#include "script_reader/foreign_syntax.h"
#include "script_reader/invocation.h"
#include "shell/syntax/walk.h"

namespace simi::reader {
namespace {

using enum Category;

constexpr int kDeepestEval = 8;  // Each level of `eval eval ...` is parsed anew.

std::string variable_named(const Symbol& name) { return fmt::format("${}", name.name()); }

class Counter final : public Visitor {
 public:
  Counter(Usage& usage, const CodeHandler& handler) : usage_(usage), handler_(handler) {}

  // The whole script, or a string in it that will be run.
  void count_script(std::string code, const Origin& origin) {
    const TolerantParse parse(std::move(code), budget_);
    budget_ -= std::ssize(parse.pieces) * std::ssize(parse.text);
    const std::pair outer(std::exchange(parse_, &parse), std::exchange(origin_, origin));
    for (const Use& piece : parse.pieces) count(piece.category, piece.name, piece.offset);
    for (const Command* command : parse.script->commands()) walk(*command, *this);
    if (handler_) handler_(*parse.script, parse.text, origin);
    std::tie(parse_, origin_) = outer;
    if (origin.depth > 0) return;
    usage_.error = parse.error;
    usage_.stop = parse.script->error();
    std::set<std::size_t> lacking;
    for (const Use& use : usage_.uses) {
      if (use.category == kForeign && !is_silently_different(use.name)) lacking.insert(use.offset);
    }
    usage_.unreached = Unreached(*parse.script, lacking);
    for (const auto& [variable, offset] : duplications_) {
      if (holding_text_.contains(variable)) count(kExtension, ">&file", offset);
    }
  }

  bool enter(const Command& command) override {
    const std::vector<Feature> features = features_of(command, parse_->text);
    for (const Feature& feature : features) count(feature, command.span.begin);
    if (command.kind == CommandKind::kSimple) count_simple_command(command.as<SimpleCommand>());
    if (command.kind == CommandKind::kFor) {
      usage_.variables.insert(variable_named(*command.as<ForLoop>().name));
      for (const Word& word : command.as<ForLoop>().words) fields_.insert(&word);
    }
    if (command.kind == CommandKind::kFunctionDefinition)
      usage_.functions.emplace(command.as<FunctionDefinition>().name);
    return features.empty() || features.back().name != "(( ))";  // That holds no commands.
  }

  bool visit(const Word& word) override {
    if (word.may_glob) count(kConstruct, "pattern", word.span.begin);
    const Shape shape = count_expansions(word);
    if (word.may_glob && has(shape.text, "[^"))
      count(kExtension, "[^...]", shape.offsets[shape.text.find("[^")]);
    if (fields_.erase(&word) > 0 && has(shape.text, "{")) count_braces(shape);
    return true;
  }

  bool visit(const Redirection& redirection) override {
    static const Regex descriptor(R"((?:^|[^$])(\{[A-Za-z_]\w*\})$)");
    constexpr std::uint32_t kLongestName = 64;
    const std::uint32_t begin = redirection.span.begin;
    std::string name;
    if (RE2::PartialMatch(source_of({begin - std::min(begin, kLongestName), begin}), descriptor, &name))
      count(kForeign, "{fd}>file", begin - name.size());
    const Feature feature = feature_of(redirection);
    count(feature, begin);
    for (const WordPart& part : redirection.target.parts()) {
      if (redirection.kind == RedirectionKind::kDuplicateOutput && feature.category == kConstruct &&
          part.kind == PartKind::kVariable)
        duplications_.emplace_back(variable_named(*part.name), origin_.in_script(begin));
    }
    return true;
  }

 private:
  // A word's unquoted characters, with \1 for what is quoted and \2 for an expansion, and where each stands.
  struct Shape {
    std::string text;
    std::vector<std::size_t> offsets;
  };

  void count(std::optional<Category> category, std::string_view name, std::size_t offset) {
    if (category) usage_.uses.push_back({*category, std::string(name), origin_.in_script(offset)});
  }
  void count(const std::optional<Feature>& feature, std::size_t offset) {
    if (feature) count(feature->category, feature->name, offset);
  }
  // What counts only if the vocabulary has it.
  void look_up(const std::string& name, std::size_t offset) { count(dialect_of(name), name, offset); }

  [[nodiscard]] std::string_view source_of(Span span) const { return text_at(parse_->text, span); }

  Shape count_expansions(const Word& word) {
    if (word.count > 0 && word.first->kind == PartKind::kTilde) count_part(*word.first, word.span.begin);
    auto expansions =
        word.parts() | std::views::filter([](auto& part) { return part.kind >= PartKind::kVariable; });
    auto part = expansions.begin();
    Shape shape;
    bool has_escapes = false;
    for (std::uint32_t at = word.span.begin, shown = at; at < word.span.end;) {
      const Stretch* stretch = parse_->script->stretch_at(at);
      const auto [opener, is_expansion, end] = stretch != nullptr ? *stretch : Stretch{.end = at + 1};
      if (is_expansion && part != expansions.end()) count_part(*part++, at);
      if (!is_expansion && opener == '$') count_dollar(at, end, has_escapes);
      if (at >= shown) {
        shape.text += is_expansion ? '\2' : stretch != nullptr ? '\1' : parse_->text[at];
        shape.offsets.push_back(at);
        shown = end;
      }
      at = opener == '"' ? at + 1 : std::max(end, at + 1);
    }
    return shape;
  }

  void count_dollar(std::uint32_t begin, std::uint32_t end, bool& word_has_escapes) {
    if (parse_->text[end - 1] == '\'') {
      if (!std::exchange(word_has_escapes, true)) count(kConstruct, "$'...'", begin);
      return;
    }
    if (parse_->text[end] == '[') count(kForeign, "$[ ]", begin);
    if (parse_->text[end] == '"' && parse_->script->stretch_at(end) != nullptr)
      count(kForeign, "$\"...\"", begin);
  }

  void count_part(const WordPart& part, std::size_t offset) {
    count(feature_of(part), offset);
    if (part.kind == PartKind::kArithmetic) count_arithmetic(part.arithmetic->word, offset);
    // ${UID:-0} provides for a shell that lacks the variable.
    const bool has_default =
        part.kind == PartKind::kModified && part.modifier->kind <= ModifierKind::kUseAlternative;
    const WordPart& subject = part.kind == PartKind::kModified ? part.modifier->subject : part;
    if (subject.kind != PartKind::kVariable || subject.name == nullptr) return;
    if (!has_default) return look_up(variable_named(*subject.name), offset);
    if (part.modifier->kind == ModifierKind::kAssignDefault)
      usage_.variables.insert(variable_named(*subject.name));
  }

  void count_arithmetic(const Word& expression, std::size_t offset) {
    static const Regex variable(R"(\b([A-Za-z_]\w*\[?))");
    for (const WordPart& part : expression.parts()) {
      const std::string_view text = part.kind == PartKind::kLiteral ? part.text() : CString();
      for (std::string_view symbol : {"**", "++", "--", ",", "#"}) {
        if (has(text, symbol)) count(kExtension, fmt::format("$(( {} ))", symbol), offset);
      }
      std::string name;
      for (re2::StringPiece rest = text; RE2::FindAndConsume(&rest, variable, &name);)
        name.ends_with('[') ? count(kForeign, "array", offset) : look_up('$' + name, offset);
    }
  }

  void count_braces(const Shape& shape) {
    static const Regex braces(
        R"((\{(?:[^{}]*(?:\{[^{}]*\}[^{}]*)*(,)[^{}]*(?:\{[^{}]*\}[^{}]*)*|)"
        R"((?:(?:-?\d+|\x02)\.\.(?:-?\d+|\x02)|[A-Za-z]\.\.[A-Za-z])(?:\.\.-?\d+)?)\}))");
    re2::StringPiece whole;
    std::string comma;
    for (re2::StringPiece rest = shape.text; RE2::FindAndConsume(&rest, braces, &whole, &comma);)
      count(kForeign, comma.empty() ? "{1..9}" : "{a,b}", shape.offsets[whole.data() - shape.text.data()]);
  }

  void count_simple_command(const SimpleCommand& command) {
    for (const Assignment& assignment : command.assignments())
      note_assignment(assignment.value, command.word_count == 0);
    const Words words = command.words();
    for (const Word& word : words) {
      if (words[0].bare_text() != "[[") fields_.insert(&word);
    }
    count_command(words);
  }

  // A script that sets $UID itself needs no shell to. SECONDS=0 only starts a clock, and RANDOM=1 seeds.
  void note_assignment(const Word& word, bool lasts = true) {
    static const Regex seed(R"(SECONDS=0|RANDOM=(?:\d+|\$\$))");
    const std::string_view source = source_of(word.span);
    if (RE2::FullMatch(source, seed)) return;
    const std::string name = fmt::format("${}", source.substr(0, source.find('=')));
    usage_.variables.insert(name);
    if (source.find('=') == std::string_view::npos) return;
    std::string value = skeleton_of(word, '$');
    if (value.starts_with(name.substr(1) + '=')) value.erase(0, name.size());
    if (value.find_first_not_of("0123456789-$") != std::string::npos) holding_text_.insert(name);
    if (name == "$PATH" && lasts) usage_.search_paths.insert(value);
  }

  bool count_foreign_assignment(const Word& word) {
    static const Regex assignment(R"(^[A-Za-z_]\w*(?:(\[[^]]*\])\+?|\+)=)");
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
        if (dialect_of_command(*name)) return;
        // `exec` and `command` pass over functions.
        if (wrappers > 0) return count(kExternal, *name, offset);
        ++usage_.calls[*name];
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
      if (!option.spelling.starts_with("--")) look_up(name + ' ' + option.spelling, option.word->span.begin);
      if (name != "set" || !option.value) continue;
      look_up("set -o " + *option.value, option.value_word->span.begin);
      if (option.value == "pipefail") count(kConstruct, "set pipefail", option.value_word->span.begin);
    }
  }

  void count_operands(const std::string& name, std::span<const Word* const> operands, std::size_t offset) {
    static const Regex element(R"(^["']?[A-Za-z_]\w*\[)");
    if (name == "read" && operands.empty()) count(kExtension, "read without a name", offset);
    if (name == "." && operands.size() > 1) count(kExtension, ". with arguments", operands[1]->span.begin);
    if (name == "." || name == "source") usage_.shares_functions = true;
    if (name == "printf" && !operands.empty()) count_format(*operands[0]);
    // The first word after `echo` is an operand only if there is no option.
    const bool is_plain_echo = name == "echo" && !operands.empty() && (operands[0] - 1)->span.begin == offset;
    for (const Word* word : operands.subspan(name == "trap" && operands.size() > 1 ? 1 : 0)) {
      const std::string text = text_of(*word);
      const std::size_t at = word->span.begin;
      if (is_listed("kill local trap", name)) look_up(fmt::format("{} {}", name, text), at);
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
    static const Regex escape(R"(\\[abcfnrtv0\\])");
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
      // An operator with a dash is one only before its operand, and any other only behind one.
      if (is_first == text.starts_with('-')) look_up(fmt::format("{} {}", name, text), words[at].span.begin);
    }
  }

  void count_format(const Word& format) {
    static const Regex directive(R"((?s)(\\.)|%[-+ #0-9.*$']*(?:([qQ]|\([^)]*\)T)|.?))");
    const std::string text = skeleton_of(format, 's');
    std::set<std::string> escapes;
    std::string escape;
    std::string foreign;
    for (re2::StringPiece rest = text; RE2::FindAndConsume(&rest, directive, &escape, &foreign);) {
      if (!foreign.empty())
        count(kForeign, foreign[0] == '(' ? "printf %(...)T" : "printf %q", format.span.begin);
      if (!escape.empty() && escapes.insert(escape).second) look_up("printf " + escape, format.span.begin);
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
    count_script(std::move(code), {origin_.offset + offset, is_verbatim, origin_.depth + 1});
  }

  Usage& usage_;
  const CodeHandler& handler_;
  std::ptrdiff_t budget_ = TolerantParse::kBudget;
  std::set<std::string> holding_text_;  // Variables that are given something other than a number.
  std::vector<std::pair<std::string, std::size_t>> duplications_;  // Each `>&$NAME`, by that name.
  // Of the code that is being walked.
  const TolerantParse* parse_ = nullptr;
  Origin origin_;
  std::set<const Word*> fields_;  // The words about to be visited in which bash expands braces.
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
  const std::string interpreter(last_name(intended_program(script)));
  Usage usage{.uses = {{kInterpreter, interpreter.empty() ? "(none)" : interpreter, 0}},
              .shares_functions = interpreter.empty()};
  Counter(usage, handler).count_script(std::string(script), {});
  for (const std::string& function : usage.functions) usage.calls.erase(function);
  std::erase_if(usage.uses, [&](const Use& use) {
    return use.category >= kConstruct && use.category <= kForeign &&
           (usage.functions.contains(use.name) || usage.variables.contains(use.name));
  });
  std::ranges::stable_sort(usage.uses, {}, &Use::offset);
  return usage;
}

}  // namespace simi::reader
