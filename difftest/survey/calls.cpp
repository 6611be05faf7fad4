#include "difftest/survey/calls.h"

#include <re2/re2.h>

#include <algorithm>

#include "shell/syntax/walk.h"

namespace simi::difftest::survey {
namespace {

using reader::is_listed;
using reader::text_of;
using reader::Words;

class CallFinder final : public Visitor {
 public:
  CallFinder(const ScriptFacts& facts, const reader::Origin& origin, Calls& calls)
      : facts_(facts), origin_(origin), calls_(calls) {}

  bool enter(const Command& command) override {
    open_conditions_ += facts_.conditions.contains(&command) ? 1 : 0;
    if (command.kind == CommandKind::kFor) note_loop(command.as<ForLoop>());
    if (command.kind == CommandKind::kIf) note_branches(command.as<IfCommand>());
    if (command.kind != CommandKind::kSimple) return true;
    const auto& simple = command.as<SimpleCommand>();
    static const RE2 kCommandLine(R"(^(?:exec )?(?:\S*/)?busybox +a?sh(?: |$))", RE2::Latin1);
    for (const Assignment& each : simple.assignments()) {
      if (RE2::PartialMatch(reader::skeleton_of(each.value, kUnknown), kCommandLine)) note_shell(each.value);
    }
    if (simple.word_count == 0) return true;
    note_programs(simple);
    note_look_up(simple.words());
    note_busybox_shell(simple);
    return true;
  }

  void leave(const Command& command) override {
    open_conditions_ -= facts_.conditions.contains(&command) ? 1 : 0;
  }

 private:
  void note_branches(const IfCommand& command) {
    for (const auto& [condition, body] : command.clauses) {
      const Words words = condition != nullptr && condition->kind == CommandKind::kSimple
                              ? condition->as<SimpleCommand>().words()
                              : Words();
      if (words.size() < 3 || words.size() > 4 ||
          !is_listed("command-v [-x test-x", text_of(words[0]) + text_of(words[1])))
        continue;
      const std::string name = text_of(words[2]);
      if (name.empty() || facts_.functions.contains(name) || reader::is_builtin(name)) continue;
      calls_.branches.push_back(
          {name, true, origin_.in_script(body->span.begin), origin_.in_script(body->span.end)});
      calls_.branches.push_back(
          {name, false, origin_.in_script(body->span.end), origin_.in_script(command.span.end)});
    }
  }

  void note_loop(const ForLoop& loop) {
    constexpr std::size_t kMostWords = 64;
    lists_[loop.name->name()] = loop.words.first(std::min(loop.words.size(), kMostWords));
  }

  void note_programs(const SimpleCommand& command) {
    // A condition that tries a program with its errors silenced looks for it.
    bool is_tried = false;
    for (const Redirection* item = command.redirections; item != nullptr; item = item->next)
      is_tried |= open_conditions_ > 0 && (item->fd == 2 || item->kind == RedirectionKind::kBothOutputs);
    for (Words words = command.words(); !words.empty(); words = reader::wrapped_command(words)) {
      const std::string name = text_of(words[0]);
      if (is_tried) calls_.looked_for.emplace(reader::last_name(name));
      const bool is_plain = !name.empty() && !words[0].may_glob && name.find('=') == std::string::npos;
      if (is_plain && !reader::is_builtin(name) && !reader::dialect_of_command(name))
        calls_.programs.push_back({name, origin_.in_script(words[0].span.begin)});
      if (is_listed("busybox chroot", reader::last_name(name))) break;  // Neither looks in this root.
    }
  }

  // `command -v x`, `[ -x /sbin/x ]`, and a function such as `have x` in a condition.
  void note_look_up(Words words) {
    static const RE2 kFinder(
        "(?i)which|find|have|has_|exist|avail|installed|require|check|^(command|hash|type|whereis|alias|test|"
        "\\[+)$");
    const std::string name = reader::program_name(words[0]);
    const bool is_own = open_conditions_ > 0 && facts_.functions.contains(name);
    if ((!is_own && !RE2::PartialMatch(name, kFinder)) || name == "find" ||
        !reader::wrapped_command(words).empty())
      return;
    const bool is_test = is_listed("[ [[ test", name);
    for (const Word& word : words.subspan(1)) {
      if (is_test && !is_listed("-e -f -h -L -r -s -x", (&word - 1)->bare_text())) continue;
      std::vector<std::string> texts = facts_.texts_in(word);
      for (const WordPart& part : word.parts()) {
        for (const Word& item : lists_[variable_in(part)]) texts.push_back(text_of(item));
      }
      for (const std::string& text : texts)
        calls_.looked_for.emplace(reader::last_name(text.substr(0, text.find('='))));
    }
  }

  void note_busybox_shell(const SimpleCommand& command) {
    const Words words = command.words();
    const reader::Invocation call = reader::find_invocation(command, "busybox");
    // Any other command may start the program that it is given by its path, as switch_root does.
    const bool only_names_it =
        is_listed("[ [[ chmod cp echo install ln ls mv printf rm test", call.program) ||
        facts_.functions.contains(call.program);
    for (std::size_t at = 0; at + 1 < words.size(); ++at) {
      if (!is_listed("sh ash", text_of(words[at + 1]))) continue;
      const bool is_run = &words[at] == call.words.data();
      for (const std::string& text : facts_.texts_in(words[at])) {
        if (reader::last_name(text) != "busybox" || !(is_run || (text != "busybox" && !only_names_it)))
          continue;
        return note_shell(words[at]);
      }
    }
  }

  void note_shell(const Word& word) { calls_.busybox_shells.push_back(origin_.in_script(word.span.begin)); }

  const ScriptFacts& facts_;
  const reader::Origin& origin_;
  Calls& calls_;
  std::map<std::string_view, Words> lists_;  // The words of each variable's latest `for`.
  int open_conditions_ = 0;
};

}  // namespace

void Calls::add_those_in(const Script& code, const ScriptFacts& facts, const reader::Origin& origin) {
  CallFinder finder(facts, origin, *this);
  for (const Command* command : code.commands()) walk(*command, finder);
}

}  // namespace simi::difftest::survey
