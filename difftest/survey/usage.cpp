#include "difftest/survey/usage.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "difftest/survey/vocabulary.h"
#include "shell/syntax/script.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

using Words = std::span<const Word>;

// Each level of `eval eval ...` is parsed anew, so the depth is bounded to keep the time linear.
constexpr int kDeepestEval = 8;

// Empty for a word with an expansion.
std::string text_of(const Word& word) { return constant_text(word).value_or(""); }

bool is_option(std::string_view text) { return text.size() > 1 && text.starts_with('-'); }

class Counter final : public Visitor {
 public:
  Counter(Usage& usage, std::string_view text, int depth) : usage_(usage), text_(text), depth_(depth) {}

  std::optional<SyntaxError> count_script() {
    const Script script(text_);
    for (const Command* command : script.commands()) walk(*command, *this);
    return script.error();
  }

  bool enter(const Command& command) override {
    if (const auto feature = feature_of(command)) count(feature->category, feature->name);
    if (command.kind == CommandKind::kSimple) count_command(command.as<SimpleCommand>().words());
    if (command.kind == CommandKind::kPipeline && command.as<Pipeline>().negated) {
      count(Category::kConstruct, "!");
    }
    if (command.kind == CommandKind::kFunctionDefinition) {
      static const RE2 keyword(R"(^function\s+[^\s(])", RE2::Latin1);
      usage_.functions.emplace(command.as<FunctionDefinition>().name);
      if (RE2::PartialMatch(source_of(command.span), keyword))
        count(Category::kExtension, "function keyword");
    }
    if (command.kind == CommandKind::kSubshell && source_of(command.span).starts_with("((") &&
        source_of(command.span).ends_with("))")) {
      count(Category::kForeign, "(( ))");
      return false;
    }
    return true;
  }

  bool visit(const Word& word) override {
    // The tree does not say which quotes a word had. This skips the others, and stops at nested commands.
    static const RE2 dollar_quote(R"-((?s)^(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^'"\\`({])*\$')-", RE2::Latin1);
    if (&word != here_document_ && RE2::PartialMatch(source_of(word.span), dollar_quote)) {
      count(Category::kConstruct, "$'...'");
    }
    if (word.may_glob && word.bare_text() != "[[" && word.bare_text() != "[") {
      count(Category::kConstruct, "pattern");
    }
    return true;
  }

  bool visit(const WordPart& part) override {
    if (const auto feature = feature_of(part)) count(feature->category, feature->name);
    const WordPart& subject = part.kind == PartKind::kModified ? part.modifier->subject : part;
    if (subject.kind == PartKind::kVariable && subject.name) {
      count(dialect_of_variable(subject.name->name()), fmt::format("${}", subject.name->name()));
    }
    if (part.kind == PartKind::kArithmetic) count_operators(part.arithmetic->word);
    return true;
  }

  bool visit(const Redirection& redirection) override {
    if (redirection.kind == RedirectionKind::kHereDocument) here_document_ = &redirection.target;
    const Feature feature = feature_of(redirection);
    count(feature.category, feature.name);
    return true;
  }

 private:
  void count(std::optional<Category> category, std::string_view name) {
    if (category) ++usage_[*category][std::string(name)];
  }

  [[nodiscard]] std::string_view source_of(Span span) const {
    return text_.substr(std::min<std::size_t>(span.begin, text_.size()), span.end - span.begin);
  }

  void count_operators(const Word& expression) {
    for (const WordPart& part : expression.parts()) {
      if (part.kind != PartKind::kLiteral) continue;
      for (std::string_view symbol : {"**", "++", "--", ",", "#"}) {
        if (part.text().find(symbol) == std::string_view::npos) continue;
        count(Category::kExtension, fmt::format("$(( {} ))", symbol));
      }
    }
  }

  void count_command(Words words) {
    for (bool is_wrapped = false; !words.empty(); is_wrapped = true) {
      static const RE2 append(R"(^[A-Za-z_]\w*\+=)", RE2::Latin1);
      if (RE2::PartialMatch(source_of(words[0].span), append)) return count(Category::kForeign, "v+=text");
      const std::optional<std::string> name = constant_text(words[0]);
      if (!name) return count(Category::kConstruct, "computed command name");
      count(dialect_of_command(*name), *name);
      if (!is_builtin(*name)) {
        // `exec` and `command` pass over functions.
        if (!dialect_of_command(*name)) ++(is_wrapped ? usage_[Category::kExternal] : usage_.calls)[*name];
        return;
      }
      count(Category::kBuiltin, *name);
      count_arguments(*name, words.subspan(1));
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
    // Only `read` has options with values among those that are counted.
    bool in_options = true;
    for (const Word& word : arguments) {
      const std::string text = text_of(word);
      count(dialect_of_operand(name, text), fmt::format("{} {}", name, text));
      in_options = in_options && (is_option(text) || name == "read") && text != "--";
      if (name == "echo" && text.find_first_not_of("-neE") != std::string_view::npos) in_options = false;
      if (!in_options || !is_option(text)) continue;
      for (char option : text.substr(1)) {
        count(dialect_of_option(name, option), fmt::format("{} -{}", name, option));
        if (name == "read" && std::string_view("dnptu").find(option) != std::string_view::npos) break;
      }
    }
    if (name == "." || name == "source") usage_.shares_functions = true;
    if (name == "eval") count_code(arguments);
    if (name == "trap" && arguments.size() > 1 && !text_of(arguments[0]).starts_with('-')) {
      count_code(arguments.first(1));
    }
  }

  // Text that a built-in will run, if it is constant.
  void count_code(Words words) {
    std::string code;
    for (const Word& word : words) {
      const std::optional<std::string> text = constant_text(word);
      if (!text) return count(Category::kConstruct, "computed code");
      code += *text + ' ';
    }
    if (depth_ < kDeepestEval) Counter(usage_, code, depth_ + 1).count_script();
  }

  Usage& usage_;
  std::string_view text_;
  int depth_;
  const Word* here_document_ = nullptr;
};

}  // namespace

Usage usage_of(std::string_view script) {
  static const RE2 shebang(
      R"(^(?:\xef\xbb\xbf)?#![ \t]*(?:\S*/(?:env|busybox)[ \t]+(?:-\S+[ \t]+)*)?(?:\S*/)?(\S+))",
      RE2::Latin1);
  Usage usage;
  std::string interpreter = "(none)";
  usage.shares_functions = !RE2::PartialMatch(script, shebang, &interpreter);
  usage[Category::kInterpreter][interpreter] = 1;
  usage.error = Counter(usage, script, 0).count_script();
  for (const std::string& function : usage.functions) usage.calls.erase(function);
  return usage;
}

}  // namespace simi::difftest
