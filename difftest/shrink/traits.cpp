#include "difftest/shrink/traits.h"

#include <algorithm>
#include <set>

#include "difftest/shrink/spans.h"
#include "script_reader/invocation.h"
#include "script_reader/vocabulary.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

using reader::feature_of;
using reader::is_listed;
using reader::skeleton_of;

constexpr std::size_t kLargestPlainNumber = 9;  // In digits.

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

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

// Of the name, number or operator with which an arithmetic expression begins; 0 for anything else.
std::size_t token_length(std::string_view text) {
  if (is_name_byte(text[0])) return std::ranges::find_if_not(text, is_name_byte) - text.begin();
  if (!has("+-*/%<>=!&|^~?#,", text.substr(0, 1))) return 0;
  const std::size_t length =
      text.size() > 1 && text[1] == text[0] && has("+-*<>&|", text.substr(0, 1)) ? 2 : 1;
  return length + text.substr(length).starts_with('=');
}

class Collector final : public Visitor {
 public:
  Collector(std::string_view text, std::vector<Trait>& traits) : text_(text), traits_(traits) {}

  bool enter(const Command& command) override {
    commands_.push_back(command.span);
    const std::string_view source = text_of(text_, command.span);
    const CommandKind kind = command.kind;
    const bool is_piped = kind == CommandKind::kPipeline && command.as<Pipeline>().commands.size() > 1;
    if (is_piped || kind == CommandKind::kBackground) construct({"subshell"});
    if (kind == CommandKind::kWhile || kind == CommandKind::kUntil || kind == CommandKind::kFor)
      construct({"loop"});
    // `for` is the plainest loop, and braces only group.
    if (const auto feature = feature_of(command);
        feature && kind != CommandKind::kFor && kind != CommandKind::kBraceGroup)
      note(*feature, kind == CommandKind::kBackground);
    if (kind == CommandKind::kSimple) note_simple(command.as<SimpleCommand>());
    if (kind == CommandKind::kPipeline && command.as<Pipeline>().negated) specific("!");
    if (kind == CommandKind::kSubshell && source.starts_with("((")) specific("(( ))");
    if (kind == CommandKind::kCase &&
        std::ranges::any_of(command.as<CaseCommand>().items, &CaseCommand::Item::falls_through))
      specific(";&");
    if (kind == CommandKind::kFunctionDefinition) {
      functions_.emplace(command.as<FunctionDefinition>().name);
      if (source.starts_with("function ")) specific("function keyword");
      if (command.as<FunctionDefinition>().body->kind == CommandKind::kSimple)
        unspecified("function with a simple body");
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
    if (has(source, "''") || has(source, "\"\"")) construct({"empty quotes"});
    note_text(skeleton_of(word, 'x'));
    return true;
  }

  bool visit(const WordPart& part) override {
    switch (part.kind) {
      case PartKind::kLiteral:
        break;
      case PartKind::kTilde:
      case PartKind::kAssignmentTilde:
        specific("tilde");
        break;
      case PartKind::kVariable:
        note_variable(part.name->name());
        break;
      case PartKind::kPositional:
        part.number == 0 ? specific("$0") : construct({"positional parameters"});
        break;
      case PartKind::kSpecial:
        if (part.is_special('#')) construct({"positional parameters"});
        if (!part.is_special('?') && !part.is_special('#')) specific({'$', static_cast<char>(part.number)});
        break;
      case PartKind::kModified:
        note_modifier(*part.modifier, std::string(feature_of(part)->name));
        break;
      case PartKind::kArithmetic:
        explained_.insert(&part.arithmetic->word);
        note_arithmetic(skeleton_of(part.arithmetic->word, 'x'));
        break;
      case PartKind::kBackquoted:
        specific("backquotes");
        [[fallthrough]];
      case PartKind::kCommand:
        construct({"subshell", "$( )"});
        break;
      case PartKind::kProcessInput:
      case PartKind::kProcessOutput:
        note(*feature_of(part), true);
        break;
    }
    return true;
  }

  bool visit(const Redirection& redirection) override {
    const std::string_view source = text_of(text_, redirection.span);
    construct({"redirection"});
    if (redirection.fd > 2) construct({"descriptor above 2"});
    if (redirection.kind == RedirectionKind::kHereDocument) {
      construct({"here-document"});
      if (has(source, "<<-")) specific("<<-");
      if (source.find_first_of("'\"\\") != std::string_view::npos) specific("quoted delimiter");
      return true;
    }
    if (redirection.kind == RedirectionKind::kHereString) note(feature_of(redirection), true);
    if (redirection.target.is_literal()) explained_.insert(&redirection.target);
    if (source.ends_with("&-")) specific(">&-");
    for (const std::string_view name : {">>", ">|", "<>", "&>", "<&", ">&"}) {
      if (has(source, name)) specific(std::string(name));
    }
    return true;
  }

 private:
  void specific(std::string name) { traits_.push_back({std::move(name), Tier::kSpecific, commands_.back()}); }
  void unspecified(std::string name) {
    specific(std::move(name));
    traits_.back().is_unspecified = true;
  }
  void construct(std::initializer_list<std::string> names) {
    for (const std::string& name : names) traits_.push_back({name, Tier::kConstruct, commands_.back()});
  }

  void note(const reader::Feature& feature, bool is_specific) {
    traits_.push_back(
        {std::string(feature.name), is_specific ? Tier::kSpecific : Tier::kConstruct, commands_.back()});
  }

  void note_variable(std::string_view name) {
    if (name[0] < 'a') specific('$' + std::string(name));
  }

  void note_simple(const SimpleCommand& command) {
    for (const Assignment& assignment : command.assignments()) note_variable(assignment.name->name());
    if (command.word_count == 0) return;
    if (command.assignment_count > 0) specific("assignment before a command");
    const std::optional<std::string> name = constant_text(command.words()[0]);
    if (!name) return construct({"computed command name"});
    if (command.words()[0].bare_text() == *name) explained_.insert(command.words().data());
    const std::span<const Word> operands = command.words().subspan(1);
    if (functions_.contains(*name)) return construct({"function definition"});
    if (*name == "printf") return note_format(operands);
    if (is_listed("[ test [[", *name)) return note_test(*name, operands);
    // These list the shell's state when they have no operand, each shell in its own way.
    if (is_listed("alias env export local printenv readonly set trap umask", *name) &&
        std::ranges::all_of(operands,
                            [](const Word& word) { return word.bare_text() == "-p" || may_vanish(word); }))
      unspecified(*name + " as a listing");
    if (const reader::Words code = reader::code_given_to(command.words()); !code.empty())
      note_code(code.front());
    if (is_listed("exit exec eval .", *name)) {
      construct({*name});
    } else if (const std::string marks = punctuation_of(*name); !marks.empty() && marks != ":") {
      specific(marks.find_first_not_of("./-") == std::string::npos ? *name : "command name with " + marks);
    } else if (!is_listed(": true false echo cat set", *name)) {
      specific(*name);
    }
    note_options(*name, operands);
  }

  void note_options(const std::string& name, std::span<const Word> operands) {
    for (const Word& operand : operands) {
      const std::string option(operand.bare_text());
      if (name == "set" && !is_listed("- +", option.substr(0, 1)) && &operand != operands.data())
        return specific("set -o " + option);
      if (name == "set" && (option == "-" || option == "+")) return specific("set " + option);
      if (name == "set" && (option == "--" || option.find_first_of("-+") != 0)) {
        if (option == "--") explained_.insert(&operand);
        return construct({"positional parameters"});
      }
      if (option.size() < 2 || option.find_first_of(name == "set" ? "-+" : "-") != 0) return;
      explained_.insert(&operand);
      for (const char letter : option.substr(1)) {
        if (name != "set" || letter != 'o') specific(name + " -" + letter);
      }
    }
  }

  void note_test(const std::string& name, std::span<const Word> operands) {
    name == "[[" ? specific(name) : construct({"test"});
    for (const Word& operand : operands) {
      const std::string text = constant_text(operand).value_or("");
      const bool is_primary = text.size() > 1 && text[0] == '-' && text[1] >= 'A';
      const bool is_operator = is_primary || is_listed("! != == =~ < > (", text);
      if (is_operator) specific("test " + text);
      if (is_operator || is_listed("= ] ]] )", text)) explained_.insert(&operand);
    }
  }

  void note_format(std::span<const Word> operands) {
    const std::optional<std::string> format = operands.empty() ? std::nullopt : constant_text(operands[0]);
    if (!format || format->starts_with('-')) return specific("printf with an odd format");
    if (format->find_first_of("%\\") != std::string::npos) explained_.insert(operands.data());
    for (std::size_t at = 0; (at = format->find_first_of("%\\", at)) != std::string::npos; ++at) {
      const bool converts = (*format)[at++] == '%';
      const std::size_t end = converts ? format->find_first_not_of("0123456789.-+ #$*", at) : at;
      if (end >= format->size()) return specific("printf with an odd format");
      const char letter = (*format)[end];
      if (end > at) specific("printf with a width or flag");
      if (converts && letter != 's') specific(std::string("printf %") + letter);
      if (!converts && letter != 'n') specific("printf with an escape");
      at = end;
    }
  }

  void note_code(const Word& word) {
    const std::optional<std::string> code = constant_text(word);
    if (!code || code->size() >= text_.size()) return;
    explained_.insert(&word);
    for (Trait& trait : traits_of(*code)) {
      if (!functions_.contains(trait.name))
        traits_.push_back({trait.name, trait.tier, commands_.back(), trait.is_unspecified});
      else
        construct({"function definition"});
    }
  }

  void note_modifier(const Modifier& modifier, std::string name) {
    const ModifierKind kind = modifier.kind;
    if (kind == ModifierKind::kLargestPrefix || kind == ModifierKind::kLargestSuffix ||
        kind == ModifierKind::kReplaceAll)
      name.insert(3, 1, name[3]);
    if (modifier.kind == ModifierKind::kInvalid) {
      for (const char mark : punctuation_of(text_of(text_, commands_.back()))) {
        if (has("!^,@[", {&mark, 1})) name.insert(name.size() - 1, 1, mark);
      }
      return specific(name);
    }
    visit(modifier.subject);
    construct({"${ } with an operator"});
    if (modifier.colon) specific("${v:-word} or its like");
    // The plainest way to apply a pattern or to nest a word, which other forms are shrunk to.
    const bool carries =
        modifier.kind == ModifierKind::kSmallestPrefix || modifier.kind == ModifierKind::kUseDefault;
    carries ? construct({name}) : specific(name);
  }

  void note_arithmetic(std::string_view text) {
    construct({"$(( ))"});
    std::size_t operators = 0;
    while (!text.empty()) {
      const std::size_t length = token_length(text);
      const std::string token(text.substr(0, length));
      text.remove_prefix(std::max<std::size_t>(length, 1));
      if (token.empty()) continue;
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

  void note_text(std::string_view text) {
    const std::size_t open = text.find('[');
    const std::size_t close = open == std::string_view::npos ? open : text.find(']', open + 2);
    std::string rest(text);
    if (close != std::string_view::npos) {
      const std::string_view members = text.substr(open + 1, close - open - 1);
      construct({"bracket expression"});
      if (members[0] == '!' || members[0] == '^') specific({'[', members[0], ' ', ']'});
      if (has(members, "[:")) specific("character class");
      if (has(members, "-")) specific("- in a bracket expression");
      if (members[0] == ']') specific("] in a bracket expression");
      rest.erase(open, text.rfind(']') - open + 1);
    }
    for (const char mark : punctuation_of(rest)) {
      if (mark == '*' || mark == '?') {
        specific(std::string("pattern ") + mark);
      } else if (mark == '{') {
        specific("{ in a word");
      } else if (static_cast<unsigned char>(mark) >= 0x80) {
        specific("byte beyond ASCII");
      } else if (has(" \t\n", {&mark, 1})) {
        construct({"white space"});
      } else if (mark != '\\' && mark != '}') {
        construct({std::string("character ") + mark});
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
  const auto is_mark = [](char c) { return has("()<>&|;=!@?*+$[{", {&c, 1}); };
  std::size_t begin = std::min<std::size_t>(error.offset, text.size());
  const std::size_t end = std::min(begin + 1, text.size());
  if (begin < end && is_mark(text[begin])) {
    while (begin > 0 && is_mark(text[begin - 1])) --begin;
  }
  const bool has_marks = begin < end && is_mark(text[begin]);
  return {has_marks ? "syntax " + std::string(text.substr(begin, end - begin)) : error.message,
          Tier::kSpecific,
          {0, static_cast<uint32_t>(text.size())}};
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
