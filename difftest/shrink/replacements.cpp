// The cuts that put something plainer in the place of a command or a word, so that scripts with one cause
// end up alike.
#include <algorithm>
#include <map>
#include <set>

#include "difftest/shrink/cuts.h"
#include "difftest/shrink/spans.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

// It shows each field as it is, and can stand inside single quotes.
constexpr std::string_view kPrinter = "printf \"<%s>\"";
constexpr std::size_t kMostChoices = 12;  // Of the words of a loop, or the variables of a command.

template <typename Finder>
std::vector<Cut> find_with(std::string_view text, const Script& parsed) {
  Finder finder(text);
  for (const Command* command : parsed.commands()) walk(*command, finder);
  return std::move(finder.cuts);
}

struct CommandFinder final : Visitor {
  explicit CommandFinder(std::string_view text) : text(text) {}

  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kFunctionDefinition)
      functions.insert(command.as<FunctionDefinition>().name);
    if (command.kind == CommandKind::kSimple) rename(command.as<SimpleCommand>());
    if (command.kind == CommandKind::kFor) single_rounds(command.as<ForLoop>());
    if (command.kind == CommandKind::kWhile || command.kind == CommandKind::kUntil)
      surround(command.span, command.as<Loop>().body->span, "for i in 1; do ", "; done");
    if (command.kind == CommandKind::kAndOr) in_sequence(command.as<AndOrList>());
    if (command.kind == CommandKind::kIf) in_sequence(command.as<IfCommand>());
    if (command.kind != CommandKind::kList) stand_ins(command.span);
    // What a substitution, a pipeline or a job does to a command, a subshell may do too.
    if (!parents.empty() && parents.back()->kind != CommandKind::kList)
      surround(parents.back()->span, command.span, "( ", ")");
    parents.push_back(&command);
    return true;
  }

  void leave(const Command& /*command*/) override { parents.pop_back(); }

  bool visit(const Word& word) override {
    if (!word.has_expansion && !word.may_glob) return true;
    surround(parents.back()->span, word.span, std::string(kPrinter) + ' ', "");
    return true;
  }

  void surround(Span outer, Span inner, std::string before, std::string after) {
    if (inner.begin < outer.begin || inner.end > outer.end) return;
    cuts.push_back(
        {{{outer.begin, inner.begin}, std::move(before)}, {{inner.end, outer.end}, std::move(after)}});
  }

  void rename(const SimpleCommand& command) {
    if (command.word_count == 0) return;
    const Word& name = command.words()[0];
    // Shells differ in what echo makes of backslashes and options.
    const bool may_echo =
        command.word_count > 1 && name.bare_text() == "printf" &&
        text.substr(0, command.words()[1].span.begin).find('\\') == std::string_view::npos &&
        text.find('\\', command.words()[1].span.end) == std::string_view::npos;
    if (may_echo) cuts.push_back({{{name.span.begin, command.words()[1].span.end}, "echo"}});
    if (may_echo && command.word_count == 2) cuts.push_back({{name.span, "echo"}});
    if (name.bare_text() == "read")
      cuts.push_back({{{name.span.begin, command.words().back().span.end}, "cat"}});
    if (!functions.contains(name.bare_text())) return;
    cuts.push_back({{name.span, command.word_count > 1 ? std::string(kPrinter) : "cat"}});
  }

  void single_rounds(const ForLoop& loop) {
    for (const Word& word : loop.words.first(std::min(loop.words.size(), kMostChoices))) {
      const std::string value(text_of(text, word.span));
      surround(loop.span, loop.body->span, "{ " + std::string(loop.name->name()) + '=' + value + "; ", "; }");
    }
  }

  void in_sequence(const AndOrList& list) {
    Cut cut;
    for (std::size_t item = 1; item < list.items.size(); ++item)
      cut.push_back({{list.items[item - 1].command->span.end, list.items[item].command->span.begin}, "; "});
    cuts.push_back(std::move(cut));
  }

  void in_sequence(const IfCommand& command) {
    const auto& [condition, body] = command.clauses[0];
    cuts.push_back({{{command.span.begin, condition->span.begin}},
                    {{condition->span.end, body->span.begin}, "; "},
                    {{body->span.end, command.span.end}}});
  }

  // All that a command may be needed for is its status, some output, or to set a variable.
  void stand_ins(Span command) {
    for (const char* plain : {"false", "echo a"}) cuts.push_back({{command, plain}});
    std::set<std::string> names;
    for (const Span span : names_in(text, command)) {
      const std::string name(text_of(text, span));
      const bool is_variable = name[0] > '9' && (text.find('$' + name) != std::string_view::npos ||
                                                 text.find("${" + name) != std::string_view::npos);
      if (is_variable && names.insert(name).second) cuts.push_back({{command, name + "=1"}});
      if (names.size() == kMostChoices) break;
    }
  }

  std::string_view text;
  std::vector<Cut> cuts;
  std::vector<const Command*> parents;
  std::set<std::string_view> functions;
};

// Quoted text, an expansion or a parenthesis, found by matching brackets: the tree has no places for parts.
struct Unit {
  Span outer;
  Span inner;
};

std::vector<Unit> units_in(std::string_view text, Span word) {
  std::vector<Unit> units;
  std::vector<std::pair<std::size_t, char>> open;  // A unit, and the byte that will close it.
  for (uint32_t at = word.begin; at < word.end && at < text.size(); ++at) {
    const char c = text[at];
    const char closer = open.empty() ? '\0' : open.back().second;
    if (c == closer) {
      Unit& unit = units[open.back().first];
      unit.inner.end = at;
      unit.outer.end = at + 1;
      open.pop_back();
    } else if (c == '\\' && closer != '\'') {
      ++at;
    } else if (const std::size_t kind = std::string_view("({[\"`'").find(c);
               kind != std::string_view::npos && closer != '\'' && (c != '\'' || closer != '"')) {
      const uint32_t begin = at > word.begin && text[at - 1] == '$' ? at - 1 : at;
      open.emplace_back(units.size(), ")}]\"`'"[kind]);
      units.push_back({{begin, 0}, {at + 1, 0}});
    }
  }
  std::erase_if(units, [](const Unit& unit) { return unit.outer.end == 0; });
  return units;
}

struct WordFinder final : Visitor {
  explicit WordFinder(std::string_view text) : text(text) {}

  bool enter(const Command& command) override {
    if (command.kind != CommandKind::kSimple) return true;
    if (const auto words = command.as<SimpleCommand>().words(); !words.empty()) names.insert(words.data());
    for (const Assignment& assignment : command.as<SimpleCommand>().assignments())
      name_lengths[&assignment.value] = assignment.name->name().size() + 1;
    return true;
  }

  bool visit(const Word& word) override {
    if (names.contains(&word) && !word.has_expansion) return true;
    const Span span{word.span.begin + name_lengths[&word], word.span.end};
    constants(span);
    for (const auto& [outer, inner] : units_in(text, span)) {
      if (!seen.insert(outer.begin).second) continue;
      cuts.push_back({{{span.begin, outer.begin}}, {{outer.end, span.end}}});
      cuts.push_back({{outer}});
      constants(outer);
      cuts.push_back({{{outer.begin, inner.begin}}, {{inner.end, outer.end}}});
      if (text_of(text, outer).starts_with("${")) plainer_parameter(outer, inner);
      if (text[outer.begin] == '`')
        cuts.push_back({{{outer.begin, inner.begin}, "$("}, {{inner.end, outer.end}, ")"}});
      if (text[outer.begin] == '[') cuts.push_back({{outer, "?"}});
    }
    // The operands of an expression.
    if (text_of(text, span).find("$((") != std::string_view::npos) {
      for (const Span name : names_in(text, span)) {
        if (text[name.begin] > '9') cuts.insert(cuts.end(), {Cut{{name, "1"}}, Cut{{name, "0"}}});
      }
    }
    return true;
  }

  void constants(Span span) {
    const bool is_plain = span.end == span.begin + 1 && is_name_byte(text[span.begin]);
    if (is_plain) return;
    for (const char* constant : {"a", "1", "0"}) cuts.push_back({{span, constant}});
  }

  void plainer_parameter(Span outer, Span inner) {
    const uint32_t name_end =
        std::find_if_not(&text[inner.begin + 1], &text[inner.end], is_name_byte) - text.data();
    cuts.push_back({{{outer.begin, inner.begin}, "$"}, {{name_end, outer.end}}});
    const uint32_t operator_end =
        std::min<std::size_t>(text.find_first_not_of(":-=?+#%/", name_end), inner.end);
    if (operator_end == name_end) return;
    cuts.push_back({{{outer.begin, operator_end}}, {{inner.end, outer.end}}});
    for (const char* plain : {"#", "%", "-"}) cuts.push_back({{{name_end, operator_end}, plain}});
  }

  std::string_view text;
  std::vector<Cut> cuts;
  std::set<const Word*> names;
  std::map<const Word*, uint32_t> name_lengths;
  std::set<uint32_t> seen;  // A word in a word would offer its units again.
};

struct ValueFinder final : Visitor {
  explicit ValueFinder(std::string_view text) : text(text) {
    for (Span name : names_in(text, whole(text))) {
      const std::string_view before = text.substr(0, name.begin);
      const bool braced = before.ends_with("${") && text.substr(name.end).starts_with('}');
      if (braced || before.ends_with('$'))
        uses[text_of(text, name)].push_back({name.begin - 1 - braced, name.end + braced});
    }
  }

  bool enter(const Command& command) override {
    if (command.kind != CommandKind::kSimple) return true;
    const auto& simple = command.as<SimpleCommand>();
    for (const auto& [name, value] : simple.assignments()) {
      const uint32_t begin = value.span.begin + name->name().size() + 1;
      offer(name->name(), {begin, value.span.end}, {value.span, simple.assignment_count > 1 ? "" : ":"});
    }
    if (simple.word_count == 3 && simple.words()[0].bare_text() == "set")
      offer("1", simple.words()[2].span, {command.span, ":"});
    return true;
  }

  void offer(std::string_view name, Span value, Edit removal) {
    const auto found = uses.find(name);
    if (found == uses.end() || found->second.size() > kMostChoices) return;
    Cut cut{std::move(removal)};
    for (const Span use : found->second) {
      if (use.begin > value.end) cut.push_back({use, std::string(text_of(text, value))});
    }
    if (cut.size() > 1) cuts.push_back(std::move(cut));
  }

  std::string_view text;
  std::vector<Cut> cuts;
  std::map<std::string_view, std::vector<Span>> uses;
};

}  // namespace

std::vector<Cut> plainer_commands(std::string_view text, const Script& parsed) {
  return find_with<CommandFinder>(text, parsed);
}

std::vector<Cut> plainer_words(std::string_view text, const Script& parsed) {
  return find_with<WordFinder>(text, parsed);
}

std::vector<Cut> inlined_values(std::string_view text, const Script& parsed) {
  return find_with<ValueFinder>(text, parsed);
}

}  // namespace simi::difftest
