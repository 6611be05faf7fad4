#include "difftest/survey/script_facts.h"

#include "shell/syntax/walk.h"

namespace simi::difftest::survey {
namespace {

constexpr std::size_t kMostValues = 8;
constexpr std::size_t kLongestValue = 256;

// The same for `$f`, `"$f"` and `${f}`.
std::string identity_of(const Word& word) {
  std::string text;
  for (const WordPart& part : word.parts())
    text += part.kind == PartKind::kLiteral ? std::string(part.text())
                                            : kUnknown + std::string(variable_in(part)) + kUnknown;
  return text;
}

class Gatherer final : public Visitor {
 public:
  explicit Gatherer(ScriptFacts& facts) : facts_(facts) {}

  bool enter(const Command& command) override {
    switch (command.kind) {
      case CommandKind::kSimple:
        note_tests(command.as<SimpleCommand>().words());
        for (const auto& [name, value] : command.as<SimpleCommand>().assignments()) {
          std::set<std::string>& values = facts_.values[name->name()];
          if (values.size() < kMostValues)
            values.insert(reader::skeleton_of(value, kUnknown).substr(0, kLongestValue));
          if (open_functions_ == 0) facts_.globals.insert(name->name());
        }
        break;
      case CommandKind::kFunctionDefinition:
        facts_.functions[command.as<FunctionDefinition>().name] = command.as<FunctionDefinition>().body;
        ++open_functions_;
        break;
      case CommandKind::kIf:
        for (const IfCommand::Clause& clause : command.as<IfCommand>().clauses)
          facts_.conditions.insert(clause.condition);
        break;
      case CommandKind::kWhile:
      case CommandKind::kUntil:
        facts_.conditions.insert(command.as<Loop>().condition);
        break;
      case CommandKind::kAndOr:
        for (const AndOrList::Item& item : command.as<AndOrList>().items)
          facts_.conditions.insert(item.command);
        facts_.conditions.erase(command.as<AndOrList>().items.back().command);
        break;
      case CommandKind::kPipeline:
        if (command.as<Pipeline>().negated) facts_.conditions.insert(&command);
        break;
      default:
        break;
    }
    return true;
  }

  void leave(const Command& command) override {
    open_functions_ -= command.kind == CommandKind::kFunctionDefinition ? 1 : 0;
  }

 private:
  void note_tests(reader::Words words) {
    for (std::size_t at = 2; at < words.size() && reader::is_listed("[ [[ test", words[0].bare_text());
         ++at) {
      if (reader::is_listed("-d -e -f -r -s -w -x", words[at - 1].bare_text()))
        facts_.tested_files.insert(identity_of(words[at]));
    }
  }

  ScriptFacts& facts_;
  int open_functions_ = 0;
};

}  // namespace

ScriptFacts::ScriptFacts(const Script& code) {
  Gatherer gatherer(*this);
  for (const Command* command : code.commands()) walk(*command, gatherer);
}

std::vector<std::string> ScriptFacts::texts_in(const Word& word) const {
  std::vector<std::string> texts{reader::skeleton_of(word, kUnknown)};
  for (const WordPart& part : word.parts()) {
    const auto known = part.kind == PartKind::kVariable ? values.find(variable_in(part)) : values.end();
    if (known != values.end()) texts.insert(texts.end(), known->second.begin(), known->second.end());
  }
  return texts;
}

bool ScriptFacts::is_tested(const Word& file) const { return tested_files.contains(identity_of(file)); }

std::string_view variable_in(const WordPart& part) {
  const WordPart& subject = part.kind == PartKind::kModified ? part.modifier->subject : part;
  return subject.kind == PartKind::kVariable && subject.name != nullptr
             ? std::string_view(subject.name->name())
             : "";
}

}  // namespace simi::difftest::survey
