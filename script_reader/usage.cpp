#include "script_reader/usage.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "script_reader/first_line.h"
#include "script_reader/foreign_syntax.h"
#include "script_reader/invocation.h"
#include "shell/base/text.h"
#include "shell/syntax/walk.h"

namespace simi::reader {
namespace {

using enum Category;

constexpr int kDeepestEval = 8;  // Each level of `eval eval ...` is parsed anew.

std::string variable_named(const Symbol& name) { return fmt::format("${}", name.name()); }

std::size_t after(std::string_view source, char c, std::size_t from) {
  return std::min(source.find(c, from), source.size()) + 1;
}

// One past the quote that closes $'...'.
std::size_t after_escapes(std::string_view source, std::size_t at) {
  while (at < source.size() && source[at] != '\'') at += source[at] == '\\' ? 2 : 1;
  return at + 1;
}

// One past the expansion that begins at `at`. The tree knows where all that it holds ends.
std::size_t end_of(const WordPart& part, std::string_view source, std::uint32_t at) {
  if (part.kind == PartKind::kArithmetic) return part.arithmetic->word.span.end + 2;
  if (part.kind >= PartKind::kCommand)
    return after(source, source[at] == '`' ? '`' : ')', part.command ? part.command->span.end : at + 1);
  if (part.kind == PartKind::kModified) {
    const CompiledWord& last = part.modifier->second ? *part.modifier->second : part.modifier->operand;
    return after(source, '}', std::max(at, last.word.span.end));
  }
  if (source.substr(at).starts_with("${")) return after(source, '}', at);
  return at + 1 + (part.kind == PartKind::kVariable ? part.name->name().size() : 1);
}

class Counter final : public Visitor {
 public:
  Counter(Usage& usage, const CodeHandler& handler) : usage_(usage), handler_(handler) {}

  // The whole script, or a string in it that will be run.
  void count_script(std::string code, const Origin& origin) {
    const TolerantParse parse(std::move(code), budget_);
    budget_ -= std::ssize(parse.pieces) * std::ssize(parse.text);
    const std::pair outer(std::exchange(text_, parse.text), std::exchange(origin_, origin));
    for (const ForeignSyntax& piece : parse.pieces) count(kForeign, piece.name, piece.offset);
    for (const Command* command : parse.script->commands()) walk(*command, *this);
    if (handler_) handler_(*parse.script, text_, origin);
    std::tie(text_, origin_) = outer;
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
    const std::vector<Feature> features = features_of(command, text_);
    for (const Feature& feature : features) count(feature, command.span.begin);
    if (command.kind == CommandKind::kSimple) count_simple_command(command.as<SimpleCommand>());
    if (command.kind == CommandKind::kFor) {
      usage_.variables.insert(variable_named(*command.as<ForLoop>().name));
      for (const Word& word : command.as<ForLoop>().words) settings_[&word] = Setting::kField;
    }
    if (command.kind == CommandKind::kFunctionDefinition)
      usage_.functions.emplace(command.as<FunctionDefinition>().name);
    return features.empty() || features.back().name != "(( ))";  // That holds no commands.
  }

  bool visit(const Word& word) override {
    if (word.may_glob) count(kConstruct, "pattern", word.span.begin);
    const auto known = settings_.extract(&word);
    const std::string shape = count_expansions(word, known && known.mapped() == Setting::kQuoted);
    if (word.may_glob && has(shape, "[^")) count(kExtension, "[^...]", shape_offsets_[shape.find("[^")]);
    if (known && known.mapped() == Setting::kField && has(shape, "{")) count_braces(shape);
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
    if (redirection.kind != RedirectionKind::kHereDocument) return true;
    // A body whose delimiter is quoted holds only text.
    if (source_of(redirection.span).find_first_of("'\"\\") != std::string_view::npos) return false;
    settings_[&redirection.target] = Setting::kQuoted;
    return true;
  }

 private:
  // Where a word stands, which the word itself does not say. bash expands braces in a field.
  enum class Setting : std::uint8_t { kField, kQuoted };

  void count(std::optional<Category> category, std::string_view name, std::size_t offset) {
    if (category) usage_.uses.push_back({*category, std::string(name), origin_.in_script(offset)});
  }
  void count(const std::optional<Feature>& feature, std::size_t offset) {
    if (feature) count(feature->category, feature->name, offset);
  }
  // What counts only if the vocabulary has it.
  void look_up(const std::string& name, std::size_t offset) { count(dialect_of(name), name, offset); }

  [[nodiscard]] std::string_view source_of(Span span) const { return text_at(text_, span); }

  // The tree keeps neither quotes nor where expansions begin, so this follows the source and the parts side
  // by side. Returns the word's shape: its unquoted characters, with \1 for what is quoted and \2 for an
  // expansion.
  std::string count_expansions(const Word& word, bool is_quoted) {
    const std::string_view source = text_.substr(0, word.span.end);
    std::vector<std::size_t> part_offsets(word.count, word.span.begin);
    std::string shape;
    shape_offsets_.clear();
    bool quoted = is_quoted;
    bool has_escapes = false;
    for (std::size_t at = word.span.begin, end = 0, part = 0; at < source.size();
         at = std::max(end, at + 1)) {
      const char c = source[at];
      const char next = at + 1 < source.size() ? source[at + 1] : ' ';
      const bool expands = is_name_char(next) || contains("@*#?-$!{(", next);
      char mark = '\1';
      if (c == '\\') {
        end = at + 2;
        if (next == '\n') continue;
      } else if (c == '\'' && !quoted) {
        end = after(source, '\'', at + 1);
      } else if (c == '$' && next == '\'' && !quoted) {
        if (!std::exchange(has_escapes, true)) count(kConstruct, "$'...'", at);
        end = after_escapes(source, at + 2);
      } else if (c == '$' && (next == '[' || (next == '"' && !quoted))) {
        count(kForeign, next == '[' ? "$[ ]" : "$\"...\"", at);
      } else if (c == '`' || (c == '$' && expands) || (!quoted && contains("<>", c) && next == '(')) {
        mark = '\2';
        while (part < word.count && word.parts()[part].kind < PartKind::kVariable) ++part;
        if (part < word.count) {
          part_offsets[part] = at;
          end = end_of(word.parts()[part++], source, at);
        }
      } else if (c == '"') {
        quoted = is_quoted || !quoted;
      } else if (!quoted) {
        mark = c;
      }
      shape += mark;
      shape_offsets_.push_back(at);
    }
    for (std::size_t part = 0; part < word.count; ++part) count_part(word.parts()[part], part_offsets[part]);
    return shape;
  }

  void count_part(const WordPart& part, std::size_t offset) {
    count(feature_of(part), offset);
    if (part.kind == PartKind::kArithmetic) {
      settings_[&part.arithmetic->word] = Setting::kQuoted;
      count_arithmetic(part.arithmetic->word, offset);
    }
    // ${UID:-0} provides for a shell that lacks the variable.
    const bool has_default =
        part.kind == PartKind::kModified && part.modifier->kind <= ModifierKind::kUseAlternative;
    if (has_default && part.quoted) settings_[&part.modifier->operand.word] = Setting::kQuoted;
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

  void count_braces(std::string_view shape) {
    static const Regex braces(
        R"((\{(?:[^{}]*(?:\{[^{}]*\}[^{}]*)*(,)[^{}]*(?:\{[^{}]*\}[^{}]*)*|)"
        R"((?:(?:-?\d+|\x02)\.\.(?:-?\d+|\x02)|[A-Za-z]\.\.[A-Za-z])(?:\.\.-?\d+)?)\}))");
    re2::StringPiece whole;
    std::string comma;
    for (re2::StringPiece rest = shape; RE2::FindAndConsume(&rest, braces, &whole, &comma);)
      count(kForeign, comma.empty() ? "{1..9}" : "{a,b}", shape_offsets_[whole.data() - shape.data()]);
  }

  void count_simple_command(const SimpleCommand& command) {
    for (const Assignment& assignment : command.assignments())
      note_assignment(assignment.value, command.word_count == 0);
    const Words words = command.words();
    for (const Word& word : words) {
      if (words[0].bare_text() != "[[") settings_[&word] = Setting::kField;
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
  std::string_view text_;
  Origin origin_;
  std::map<const Word*, Setting> settings_;  // Of the words that are about to be visited.
  std::vector<std::size_t> shape_offsets_;   // For each character of the latest shape.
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
