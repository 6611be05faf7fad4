#include "difftest/cases/libraries.h"

#include <map>

#include "difftest/cases/first_line.h"
#include "difftest/cases/pattern.h"
#include "shell/syntax/script.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

using Patterns = std::set<std::string>;

constexpr std::size_t kMostPatterns = 16;  // For one word or variable.
constexpr std::size_t kLongestPattern = 4096;

class DotFinder final : public Visitor {
 public:
  Patterns found;

  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kFor) {
      for (const Word& word : command.as<ForLoop>().words) assign(*command.as<ForLoop>().name, word);
    }
    if (command.kind != CommandKind::kSimple) return true;
    for (const Assignment& each : command.as<SimpleCommand>().assignments()) assign(*each.name, each.value);
    std::span<const Word> words = command.as<SimpleCommand>().words();
    if (!words.empty() && words[0].bare_text() == "command") words = words.subspan(1);
    if (words.size() > 1 && (words[0].bare_text() == "." || words[0].bare_text() == "source"))
      found.merge(patterns_of(words[1]));
    return true;
  }

 private:
  void assign(const Symbol& name, const Word& value) {
    const Patterns patterns = patterns_of(value);
    Patterns& known = values_[&name];
    if (known.size() < kMostPatterns) known.insert(patterns.begin(), patterns.end());
  }

  // A variable may hold what the script has given it so far, or anything else.
  [[nodiscard]] Patterns patterns_of(const Word& word) const {
    Patterns starts{""};
    for (const WordPart& part : word.parts()) {
      Patterns pieces{part.kind == PartKind::kLiteral ? std::string(part.text()) : "*"};
      if (part.kind == PartKind::kVariable && values_.contains(part.name))
        pieces.insert(values_.at(part.name).begin(), values_.at(part.name).end());
      Patterns longer;
      for (const std::string& start : starts) {
        for (const std::string& piece : pieces) {
          if (longer.size() < kMostPatterns && start.size() + piece.size() < kLongestPattern)
            longer.insert(start + piece);
        }
      }
      starts = std::move(longer);
    }
    return starts;
  }

  std::map<const Symbol*, Patterns> values_;
};

}  // namespace

std::set<std::string> library_patterns(std::string_view script) {
  static const Pattern kMayReadOne(R"((^|[\s;&|({`])(\.|source)\s)");
  DotFinder finder;
  if (const std::string argument = shell_argument_of(script); argument.starts_with('/'))
    finder.found.insert(argument);
  if (kMayReadOne.found_in(script)) {
    const Script parsed(script);
    for (const Command* command : parsed.commands()) walk(*command, finder);
  }
  return std::move(finder.found);
}

}  // namespace simi::difftest
