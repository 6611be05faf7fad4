#include "script_reader/dot_commands.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "script_reader/first_line.h"
#include "script_reader/foreign_syntax.h"
#include "script_reader/invocation.h"
#include "script_reader/shell_tests.h"
#include "script_reader/vocabulary.h"
#include "shell/syntax/walk.h"

namespace simi::reader {
namespace {

constexpr std::size_t kLongestValue = 4096;
constexpr int kDeepestWord = 4;
constexpr char kReference = '\0';  // It stands on both sides of a name.

Values reference_to(std::string_view name) { return {fmt::format("{0}{1}{0}", kReference, name)}; }

void add(Values& values, const Values& more) {
  for (auto each = more.begin(); each != more.end() && values.size() < kMostValues; ++each)
    values.insert(*each);
}

Values product(const Values& starts, const Values& ends) {
  Values whole;
  for (const std::string& start : starts) {
    for (const std::string& end : ends) {
      if (whole.size() == kMostValues) return whole;
      if (start.size() + end.size() < kLongestValue) whole.insert(start + end);
    }
  }
  return whole;
}

const Symbol* variable_of(const Word& word) {
  const auto is_empty = [](const WordPart& part) {
    return part.kind == PartKind::kLiteral && part.number == 0;
  };
  const auto variable = std::ranges::find(word.parts(), PartKind::kVariable, &WordPart::kind);
  return variable != word.parts().end() && std::ranges::count_if(word.parts(), is_empty) + 1 == word.count
             ? variable->name
             : nullptr;
}

bool is_script_name(const WordPart& part) { return part.kind == PartKind::kPositional && part.number == 0; }

// Follows the commands in the order of the text, with what each variable may hold so far.
class DotFinder final : public Visitor {
 public:
  explicit DotFinder(const Script& script) : unreached_(script) {}

  DotCommands found;

  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kSimple) note_simple(command.as<SimpleCommand>());
    if (command.kind == CommandKind::kFor) note_loop(command.as<ForLoop>());
    if (command.kind == CommandKind::kCase && variable_of(command.as<CaseCommand>().subject) != nullptr)
      cases_.push_back(&command.as<CaseCommand>());
    if (command.kind == CommandKind::kFunctionDefinition)
      scopes_.push_back({command.as<FunctionDefinition>().name});
    return true;
  }

  void leave(const Command& command) override {
    if (!cases_.empty() && cases_.back() == &command) cases_.pop_back();
    if (command.kind == CommandKind::kFunctionDefinition) scopes_.pop_back();
  }

 private:
  struct Variable {
    Values values;
    bool is_of_loop = false;  // Otherwise an assignment may be one branch of several, and adds to the values.
  };
  struct Scope {
    std::string_view function;
    std::map<std::string, Variable, std::less<>> variables;
  };

  void assign(std::string_view name, const Values& values) {
    Variable& variable = scopes_.back().variables[std::string(name)];
    if (variable.is_of_loop) variable = {};
    add(variable.values, values);
    if (scopes_.size() == 1) add(found.given[std::string(name)], values);
  }

  void note_loop(const ForLoop& loop) {
    Values values = loop.has_words ? Values() : parameter("@");
    for (const Word& word : loop.words) add(values, values_of(word));
    scopes_.back().variables[std::string(loop.name->name())] = {std::move(values), true};
  }

  void note_simple(const SimpleCommand& command) {
    for (const Assignment& each : command.assignments()) assign(each.name->name(), values_of(each.value));
    const Words words = find_invocation(command).words;
    const std::string name = words.empty() ? "" : text_of(words[0]);
    if (name.empty()) return;
    if (!is_builtin(name)) return note_call(name, words);
    if (!is_listed(". source export local read readonly", name)) return;
    for (const Word* operand : read_builtin_arguments(words).operands) {
      if (name == "." || name == "source") return note_dot(*operand);
      if (name == "read") scopes_.back().variables[text_of(*operand)] = {{kUnknown}, true};
      if (!operand->is_assignment) continue;
      for (const std::string& text : values_of(*operand))
        assign(text.substr(0, text.find('=')), {text.substr(text.find('=') + 1)});
    }
  }

  void note_call(const std::string& name, Words words) {
    constexpr std::size_t kMostArguments = 9;
    for (std::size_t position = 1; position < std::min(words.size(), kMostArguments + 1); ++position) {
      const Values values = values_of(words[position]);
      add(found.given[fmt::format("{} {}", name, position)], values);
      add(found.given[name + " @"], values);
    }
  }

  void note_dot(const Word& file) {
    DotCommand& dot =
        found.commands.emplace_back(DotCommand{values_of(file), unreached_.holds(file.span.begin)});
    if (cases_.empty() || variable_of(cases_.back()->subject) != variable_of(file)) return;
    for (const CaseCommand::Item& item :
         cases_.back()->items.first(std::min(cases_.back()->items.size(), kMostValues))) {
      const bool is_before = item.span.end <= file.span.begin;
      for (const CompiledWord& pattern : item.patterns) {
        if (!is_before || !pattern.word.has_expansion)
          add(is_before ? dot.except : dot.only, {skeleton_of(pattern.word, '*')});
      }
      if (!is_before) break;
    }
  }

  [[nodiscard]] Values parameter(std::string_view position) const {
    return scopes_.size() > 1 ? reference_to(fmt::format("{} {}", scopes_.back().function, position))
                              : Values{kUnknown};
  }

  [[nodiscard]] Values values_of(const Word& word, int depth = 0) const {
    Values values{""};
    for (const WordPart& part : word.parts())
      values = product(values, depth < kDeepestWord ? values_of(part, depth + 1) : Values{kUnknown});
    return values;
  }

  [[nodiscard]] Values values_of(const WordPart& part, int depth) const {
    if (part.kind == PartKind::kLiteral) return {std::string(part.text())};
    if (part.kind == PartKind::kPositional && part.number > 0) return parameter(std::to_string(part.number));
    if (part.is_special('@') || part.is_special('*')) return parameter("@");
    if (part.kind == PartKind::kVariable && part.name != nullptr) {
      const auto known = scopes_.back().variables.find(std::string_view(part.name->name()));
      return known != scopes_.back().variables.end() ? known->second.values : reference_to(part.name->name());
    }
    if (part.kind == PartKind::kModified && part.modifier->kind <= ModifierKind::kErrorIfUnset) {
      Values values = values_of(part.modifier->subject, depth);
      if (part.modifier->kind != ModifierKind::kErrorIfUnset)
        add(values, values_of(part.modifier->operand.word, depth));
      return values;
    }
    if (part.kind == PartKind::kModified && is_script_name(part.modifier->subject) &&
        text_of(part.modifier->operand.word) == "/*")
      return {"."};
    if (part.kind >= PartKind::kCommand && part.command != nullptr) return output_of(*part.command, depth);
    return {kUnknown};
  }

  // Of the commands that print paths.
  [[nodiscard]] Values output_of(const Command& command, int depth) const {
    const Command& first =
        command.kind == CommandKind::kPipeline ? *command.as<Pipeline>().commands[0] : command;
    const Words words = first.kind == CommandKind::kSimple ? first.as<SimpleCommand>().words() : Words();
    if (words.size() < 2) return {kUnknown};
    const std::string name = program_name(words[0]);
    if (name == "dirname" && std::ranges::any_of(words.back().parts(), is_script_name)) return {"."};
    if (is_listed("command which", name))
      return product({std::string(kUnknown) + '/'}, values_of(words.back(), depth));
    if (name == "run-parts") return product(values_of(words.back(), depth), {"/*"});
    if (name == "find") {
      const auto test = std::ranges::find(words.first(words.size() - 1), "-name", &Word::bare_text);
      return product(
          product(values_of(words[1], depth), {"/"}),
          test->bare_text() == "-name" && test + 1 != words.end() ? values_of(test[1], depth) : Values{"*"});
    }
    const bool repeats = is_listed("echo readlink realpath", name) || (name == "ls" && words.back().may_glob);
    return repeats ? values_of(words.back(), depth) : Values{kUnknown};
  }

  Unreached unreached_;
  std::vector<Scope> scopes_{1};
  std::vector<const CaseCommand*> cases_;  // Those around the command whose subject is one variable.
};

}  // namespace

bool DotCommand::admits(const std::string& path) const {
  const auto fits = [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), path.c_str(), 0) == 0;
  };
  return (only.empty() || std::ranges::any_of(only, fits)) && std::ranges::none_of(except, fits);
}

DotCommands dot_commands_in(std::string_view script) {
  const TolerantParse parse(with_plain_line_ends(script));
  DotFinder finder(*parse.script);
  if (const std::string argument = shell_argument_of(script); argument.starts_with('/'))
    finder.found.commands.push_back({{argument}});
  for (const Command* command : parse.script->commands()) walk(*command, finder);
  return std::move(finder.found);
}

Values completed(const Values& values, const std::function<Values(const std::string& name)>& look_up) {
  Values all;
  for (const std::string& value : values) {
    Values whole{""};
    bool is_name = false;
    for (std::size_t at = 0, end = 0; at < value.size(); at = end + 1, is_name = !is_name) {
      end = std::min(value.find(kReference, at), value.size());
      const std::string piece = value.substr(at, end - at);
      const Values pieces = is_name ? look_up(piece) : Values{piece};
      whole = product(whole, pieces.empty() ? Values{kUnknown} : pieces);
    }
    add(all, whole);
    for (const std::string& each : whole) {
      for (const std::string_view field : split(each, " \t\n")) add(all, {std::string(field)});
    }
  }
  return all;
}

}  // namespace simi::reader
