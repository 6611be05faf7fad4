#include "difftest/shrink/traits.h"

#include <algorithm>
#include <set>

#include "difftest/shrink/spans.h"
#include "script_reader/invocation.h"
#include "script_reader/vocabulary.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

using namespace reader;

constexpr std::size_t kLargestPlainNumber = 9;  // In digits.

std::string punctuation_of(std::string_view text) {
  std::string marks;
  for (const char c : text) {
    if (!is_name_byte(c) && !has(marks, {&c, 1})) marks += c;
  }
  return marks;
}

// Whether the word may expand to no field at all.
bool may_vanish(const Word& word) {
  return std::ranges::all_of(word.parts(), [](const WordPart& part) {
    return part.is_special('@') ||
           (!part.quoted && part.kind != PartKind::kLiteral && part.kind != PartKind::kArithmetic);
  });
}

class Collector final : public Visitor {
 public:
  Collector(std::string_view text, std::vector<Trait>& traits) : text_(text), traits_(traits) {}

  bool enter(const Command& command) override {
    commands_.push_back(command.span);
    using enum CommandKind;
    const CommandKind kind = command.kind;
    for (const Feature& feature : features_of(command, text_)) note(feature);
    if (kind == kSimple) note_simple(command.as<SimpleCommand>());
    if (kind == kCase &&
        std::ranges::any_of(command.as<CaseCommand>().items, &CaseCommand::Item::falls_through))
      specific(";&");
    if (kind == kFunctionDefinition) {
      functions_.emplace(command.as<FunctionDefinition>().name);
      if (command.as<FunctionDefinition>().body->kind == kSimple) unspecified("function with a simple body");
    }
    return true;
  }

  void leave(const Command& /*command*/) override { commands_.pop_back(); }

  bool visit(const Word& word) override {
    const std::string_view source = text_of(text_, word.span);
    if (has(source, "$'")) specific("$'...'");
    if (has(source, "\\\n")) specific("line continuation");
    if (explained_.contains(&word)) return true;
    if (has(source, "\\")) specific("backslash");
    if (has(source, "''") || has(source, "\"\"")) construct("empty quotes");
    note_text(skeleton_of(word, 'x'));
    return true;
  }

  bool visit(const WordPart& part) override {
    if (const std::optional<Feature> feature = feature_of(part))
      part.kind == PartKind::kModified ? note_modifier(*part.modifier, std::string(feature->name))
                                       : note(*feature);
    if (part.kind == PartKind::kAssignmentTilde) specific("tilde");
    if (part.kind == PartKind::kVariable) note_variable(part.name->name());
    if (part.kind == PartKind::kArithmetic) note_arithmetic(part.arithmetic->word);
    if (part.kind == PartKind::kPositional || part.is_special('#')) {
      part.number == 0 ? specific("$0") : construct("positional parameters");
    } else if (part.kind == PartKind::kSpecial && !part.is_special('?')) {
      specific({'$', static_cast<char>(part.number)});
    }
    return true;
  }

  bool visit(const Redirection& redirection) override {
    const std::string_view source = text_of(text_, redirection.span);
    construct("redirection");
    if (redirection.fd > 2) construct("descriptor above 2");
    if (redirection.kind == RedirectionKind::kHereDocument) {
      construct("here-document");
      if (has(source, "<<-")) specific("<<-");
      if (source.find_first_of("'\"\\") != std::string_view::npos) specific("quoted delimiter");
      return true;
    }
    if (redirection.kind == RedirectionKind::kHereString) note(feature_of(redirection));
    if (redirection.target.is_literal()) explained_.insert(&redirection.target);
    if (source.ends_with("&-")) specific(">&-");
    for (const std::string_view name : {">>", ">|", "<>", "&>", "<&", ">&"}) {
      if (has(source, name)) specific(std::string(name));
    }
    return true;
  }

 private:
  void add(const std::string& name, Tier tier, bool is_unspecified = false) {
    traits_.push_back({name, tier, commands_.back(), is_unspecified});
  }
  void specific(const std::string& name) { add(name, Tier::kSpecific); }
  void construct(const std::string& name) { add(name, Tier::kConstruct); }
  void unspecified(const std::string& name) { add(name, Tier::kSpecific, true); }

  // With the plainer constructs that it can be shrunk to. `for` is the plainest loop, and braces only group.
  void note(const Feature& feature) {
    const std::string name(feature.name);
    const bool substitutes = name == "backquotes" || name == "$(<file)";
    if (substitutes || name == "$( )" || name == "pipeline" || name == "background job")
      construct("subshell");
    if (substitutes) construct("$( )");
    if (is_listed("for until while", name)) construct("loop");
    if (name == "for" || name == "{ }") return;
    const bool tells = substitutes || name == "background job" || is_listed("! tilde", name);
    tells || feature.category != Category::kConstruct ? specific(name) : construct(name);
  }

  void note_variable(std::string_view name) {
    if (name[0] < 'a') specific('$' + std::string(name));
  }

  void note_simple(const SimpleCommand& command) {
    for (const Assignment& assignment : command.assignments()) note_variable(assignment.name->name());
    if (command.word_count == 0) return;
    if (command.assignment_count > 0) specific("assignment before a command");
    const std::optional<std::string> name = constant_text(command.words()[0]);
    if (!name) return construct("computed command name");
    if (command.words()[0].bare_text() == *name) explained_.insert(command.words().data());
    const Words operands = command.words().subspan(1);
    if (functions_.contains(*name)) return construct("function definition");
    if (*name == "printf") return note_format(operands);
    if (is_listed("[ test [[", *name)) return note_test(*name, operands);
    // These list the shell's state when they have no operand, each shell in its own way.
    if (is_listed("alias env export local printenv readonly set trap umask", *name) &&
        std::ranges::all_of(operands,
                            [](const Word& word) { return word.bare_text() == "-p" || may_vanish(word); }))
      unspecified(*name + " as a listing");
    if (const Words code = code_given_to(command.words()); !code.empty()) note_code(code.front());
    if (is_listed("exit exec eval .", *name)) {
      construct(*name);
    } else if (const std::string marks = punctuation_of(*name); !marks.empty() && marks != ":") {
      specific(marks.find_first_not_of("./-") == std::string::npos ? *name : "command name with " + marks);
    } else if (!is_listed(": true false echo cat set", *name)) {
      specific(*name);
    }
    name == "set" ? note_set(command.words())
                  : note_options(*name, read_arguments(operands, {.last_operand = 1}));
  }

  void note_options(const std::string& name, const Arguments& arguments) {
    for (const reader::Option& option : arguments.options) {
      if (option.word->bare_text().empty()) return;  // It most likely holds a value too.
      explained_.insert(option.word);
      specific(name + ' ' + option.spelling + (option.value ? ' ' + *option.value : ""));
    }
  }

  void note_set(Words words) {
    const Arguments arguments = read_builtin_arguments(words);
    note_options("set", arguments);
    const auto dashes = std::ranges::find(words, "--", &Word::bare_text);
    if (dashes != words.end()) explained_.insert(&*dashes);
    if (dashes == words.end() && arguments.operands.empty()) return;
    const std::string first = dashes == words.end() ? reader::text_of(*arguments.operands[0]) : "";
    is_listed("- +", first) ? specific("set " + first) : construct("positional parameters");
  }

  void note_test(const std::string& name, Words operands) {
    name == "[[" ? specific(name) : construct("test");
    for (const Word& operand : operands) {
      const std::string text = reader::text_of(operand);
      const bool is_primary = text.size() > 1 && text[0] == '-' && text[1] >= 'A';
      const bool is_operator = is_primary || is_listed("! != == =~ < > (", text);
      if (is_operator) specific("test " + text);
      if (is_operator || is_listed("= ] ]] )", text)) explained_.insert(&operand);
    }
  }

  void note_format(Words operands) {
    static const Regex kDirective(R"((?s)(\\|%[-+ #0-9.*$]*)(.?))");
    const std::optional<std::string> format = operands.empty() ? std::nullopt : constant_text(operands[0]);
    if (!format || format->starts_with('-')) return specific("printf with an odd format");
    std::string start;
    std::string letter;
    for (re2::StringPiece rest = *format; RE2::FindAndConsume(&rest, kDirective, &start, &letter);) {
      explained_.insert(operands.data());
      if (letter.empty()) return specific("printf with an odd format");
      if (start.size() > 1) specific("printf with a width or flag");
      if (start[0] == '%' && letter != "s") specific("printf %" + letter);
      if (start[0] != '%' && letter != "n") specific("printf with an escape");
    }
  }

  void note_code(const Word& word) {
    const std::optional<std::string> code = constant_text(word);
    if (!code || code->size() >= text_.size()) return;
    explained_.insert(&word);
    for (const auto& [name, tier, command, is_unspecified] : traits_of(*code))
      functions_.contains(name) ? construct("function definition") : add(name, tier, is_unspecified);
  }

  void note_modifier(const Modifier& modifier, std::string name) {
    using enum ModifierKind;
    const ModifierKind kind = modifier.kind;
    if (kind == kLargestPrefix || kind == kLargestSuffix || kind == kReplaceAll) name.insert(3, 1, name[3]);
    if (kind == kInvalid) {
      for (const char mark : punctuation_of(text_of(text_, commands_.back()))) {
        if (has("!^,@[", {&mark, 1})) name.insert(name.size() - 1, 1, mark);
      }
      return specific(name);
    }
    visit(modifier.subject);
    construct("${ } with an operator");
    if (modifier.colon) specific("${v:-word} or its like");
    // The plainest way to apply a pattern or to nest a word, which other forms are shrunk to.
    kind == kSmallestPrefix || kind == kUseDefault ? construct(name) : specific(name);
  }

  void note_arithmetic(const Word& expression) {
    static const Regex kToken(R"((\w+|(?:\+\+|--|\*\*|<<|>>|&&|\|\||[-+*/%<>=!&|^~?#,])=?))");
    explained_.insert(&expression);
    const std::string text = skeleton_of(expression, 'x');
    std::size_t operators = 0;
    std::string token;
    for (re2::StringPiece rest = text; RE2::FindAndConsume(&rest, kToken, &token);) {
      if (!is_name_byte(token[0])) {
        ++operators;
        specific("$(( " + token + " ))");
      } else if (token[0] == '0' && token.size() > 1) {
        specific(token[1] > '9' ? "hexadecimal constant" : "octal constant");
      } else if (token[0] <= '9' && token.size() > kLargestPlainNumber) {
        specific("large number");
      }
    }
    if (operators > 1) specific("several arithmetic operators");
  }

  void note_text(std::string text) {
    static const Regex kBracket(R"((?s)\[(.[^]]*)\](?:.*\])?)");
    if (std::string members; RE2::PartialMatch(text, kBracket, &members)) {
      construct("bracket expression");
      if (members[0] == '!' || members[0] == '^') specific({'[', members[0], ' ', ']'});
      if (has(members, "[:")) specific("character class");
      if (has(members, "-")) specific("- in a bracket expression");
      if (members[0] == ']') specific("] in a bracket expression");
      RE2::Replace(&text, kBracket, "");
    }
    for (const char mark : punctuation_of(text)) {
      if (has("*?{", {&mark, 1})) {
        specific(mark == '{' ? "{ in a word" : std::string("pattern ") + mark);
      } else if (static_cast<unsigned char>(mark) >= 0x80) {
        specific("byte beyond ASCII");
      } else if (mark != '\\' && mark != '}') {
        construct(has(" \t\n", {&mark, 1}) ? "white space" : std::string("character ") + mark);
      }
    }
  }

  std::string_view text_;
  std::vector<Trait>& traits_;
  std::vector<Span> commands_;
  std::set<std::string, std::less<>> functions_;
  std::set<const Word*> explained_;  // Their characters are syntax, and say nothing more.
};

Trait failing_syntax(std::string_view text, const SyntaxError& error) {
  constexpr std::string_view kMarks = "()<>&|;=!@?*+$[{";
  const std::string_view so_far = error.offset < text.size() ? text.substr(0, error.offset + 1) : "";
  const std::string marks(so_far.substr(so_far.find_last_not_of(kMarks) + 1));
  return {marks.empty() ? error.message : "syntax " + marks, Tier::kSpecific, whole(text)};
}

}  // namespace

std::vector<Trait> traits_of(std::string_view text, const Script& parsed) {
  if (parsed.error()) return {failing_syntax(text, *parsed.error())};
  std::vector<Trait> traits;
  Collector collector(text, traits);
  for (const Command* command : parsed.commands()) walk(*command, collector);
  return traits;
}

std::vector<Trait> traits_of(std::string_view text) { return traits_of(text, Script(text)); }

}  // namespace simi::difftest
