// The signs of differences that depend on the commands before.
#include <algorithm>

#include "difftest/survey/signs.h"
#include "shell/syntax/walk.h"

namespace simi::difftest::survey {
namespace {

using reader::is_listed;
using reader::text_of;
using reader::Words;

Words words_of(const Command& command) {
  return command.kind == CommandKind::kSimple ? command.as<SimpleCommand>().words() : Words();
}

std::string name_of(const Command& command) {
  return words_of(command).empty() ? "" : text_of(words_of(command)[0]);
}

// Whether `set` turns -e on or off; nothing if the command does neither.
std::optional<bool> errexit_after(const Command& command) {
  if (name_of(command) != "set") return std::nullopt;
  for (const reader::Option& option : reader::read_builtin_arguments(words_of(command)).options) {
    if (option.spelling != "-e" && option.value != "errexit") continue;
    return text_of(*option.word).starts_with('-');
  }
  return std::nullopt;
}

// Finds where `set -e` ends one shell and not the other.
class ErrexitFinder final : public Visitor {
 public:
  ErrexitFinder(const ScriptFacts& facts, bool is_on, std::vector<Sign>& signs)
      : facts_(facts), is_on_(is_on), signs_(signs) {}

  bool enter(const Command& command) override {
    open_conditions_ += facts_.conditions.contains(&command) ? 1 : 0;
    if (command.kind == CommandKind::kSubshell || command.kind == CommandKind::kFunctionDefinition)
      outer_.push_back(is_on_);
    is_on_ = errexit_after(command).value_or(is_on_);
    if (is_on_ && open_conditions_ > 0 && is_listed(". source", name_of(command)))
      signs_.push_back({"errexit-in-dot-condition", command.span.begin});
    if (!is_on_ || open_conditions_ > 0 || command.kind == CommandKind::kSimple ||
        command.kind == CommandKind::kSubshell)
      return true;
    for (const Redirection* item = command.redirections; item != nullptr; item = item->next) {
      // A file to write is seldom missing, but the kernel's may be.
      const std::string file = reader::skeleton_of(item->target, kUnknown);
      const bool is_of_kernel = file.starts_with("/proc/") || file.starts_with("/sys/");
      const bool may_fail = item->kind == RedirectionKind::kInput
                                ? !file.starts_with("/dev/")
                                : item->kind <= RedirectionKind::kReadWrite && is_of_kernel;
      if (may_fail && !facts_.is_tested(item->target))
        signs_.push_back({"errexit-after-redirection", item->span.begin});
    }
    return true;
  }

  void leave(const Command& command) override {
    open_conditions_ -= facts_.conditions.contains(&command) ? 1 : 0;
    if (command.kind != CommandKind::kSubshell && command.kind != CommandKind::kFunctionDefinition) return;
    is_on_ = outer_.back();
    outer_.pop_back();
  }

  using Visitor::visit;
  bool visit(const WordPart& part) override {
    if (part.kind < PartKind::kCommand) return true;
    if (part.command == nullptr) return false;
    if (is_on_ && open_conditions_ == 0 && goes_on_after_failure(*part.command, true, 0))
      signs_.push_back({"errexit-in-substitution", part.command->span.begin});
    // What is found inside would stand at the same difference.
    const bool was_on = std::exchange(is_on_, false);
    walk(*part.command, *this);
    is_on_ = was_on;
    return false;
  }

 private:
  // Whether some command in it can fail, outside a condition, with another to follow.
  bool goes_on_after_failure(const Command& command, bool is_last, int depth) {
    constexpr int kDeepest = 12;
    if (++depth > kDeepest) return false;
    const auto holds_for = [&](const Command* inner, bool last) {
      return inner != nullptr && goes_on_after_failure(*inner, last, depth);
    };
    switch (command.kind) {
      case CommandKind::kSimple:
        if (const auto function = facts_.functions.find(name_of(command));
            function != facts_.functions.end()) {
          const auto [known, is_new] = judged_.try_emplace({function->second, is_last}, false);
          if (is_new) known->second = holds_for(function->second, is_last);
          return known->second;
        }
        return !is_last && can_fail(command.as<SimpleCommand>(), depth);
      case CommandKind::kPipeline:
        return !is_last && !command.as<Pipeline>().negated &&
               holds_for(command.as<Pipeline>().commands.back(), false);
      case CommandKind::kList:
        for (const auto commands = command.as<CompoundList>().commands; const Command* each : commands) {
          if (errexit_after(*each)) return false;
          if (holds_for(each, is_last && each == commands.back())) return true;
        }
        return false;
      case CommandKind::kAndOr:
        return holds_for(command.as<AndOrList>().items.back().command, is_last);
      case CommandKind::kBraceGroup:
      case CommandKind::kSubshell:
        return holds_for(command.as<Group>().body, is_last);
      case CommandKind::kIf:
        return std::ranges::any_of(command.as<IfCommand>().clauses, [&](const IfCommand::Clause& clause) {
          return holds_for(clause.body, is_last);
        });
      case CommandKind::kCase:
        return std::ranges::any_of(command.as<CaseCommand>().items, [&](const CaseCommand::Item& item) {
          return holds_for(item.body, is_last);
        });
      case CommandKind::kWhile:
      case CommandKind::kUntil:
        return holds_for(command.as<Loop>().body, false);
      case CommandKind::kFor:
        return holds_for(command.as<ForLoop>().body, false);
      default:
        return false;
    }
  }

  // Filters such as sed fail only if they are written wrongly, or their input is missing.
  bool can_fail(const SimpleCommand& command, int depth) {
    if (command.word_count > 0) {
      return !is_listed(
          ": break continue echo exit export local printf readonly return set shift trap true umask unset "
          "awk basename cut dirname head sed sort tail tr uniq wc",
          name_of(command));
    }
    return std::ranges::any_of(command.assignments(), [&](const Assignment& assignment) {
      return std::ranges::any_of(assignment.value.parts(), [&](const WordPart& part) {
        return part.kind >= PartKind::kCommand && part.command != nullptr &&
               goes_on_after_failure(*part.command, false, depth);
      });
    });
  }

  const ScriptFacts& facts_;
  bool is_on_;
  std::vector<Sign>& signs_;
  std::vector<bool> outer_;
  int open_conditions_ = 0;
  std::map<std::pair<const Command*, bool>, bool> judged_;  // The bodies of functions.
};

// Finds each `local v` whose variable has an outer value, and is read before it is set.
class LocalFinder final : public Visitor {
 public:
  LocalFinder(const ScriptFacts& facts, std::vector<Sign>& signs) : facts_(facts), signs_(signs) {}

  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kFor) unset_.erase(std::string(command.as<ForLoop>().name->name()));
    return true;
  }

  void leave(const Command& command) override {
    if (command.kind == CommandKind::kFunctionDefinition) unset_.clear();
    if (command.kind != CommandKind::kSimple) return;
    for (const Assignment& assignment : command.as<SimpleCommand>().assignments())
      unset_.erase(std::string(assignment.name->name()));
    const bool declares = name_of(command) == "local";
    for (const Word& word : words_of(command)) {
      // Any command that is given the name may set the variable, as `read` does.
      const std::string text = reader::skeleton_of(word, kUnknown);
      unset_.erase(text.substr(0, text.find('=')));
      if (declares &&
          (facts_.globals.contains(text) || is_listed("HOME IFS LANG LC_ALL PATH TERM TMPDIR", text)))
        unset_[text] = word.span.begin;
    }
  }

  using Visitor::visit;
  bool visit(const WordPart& part) override {
    if (unset_.empty()) return true;
    if (const auto declared = unset_.extract(std::string(variable_in(part))))
      signs_.push_back({"local-without-value", declared.mapped()});
    return true;
  }

 private:
  const ScriptFacts& facts_;
  std::vector<Sign>& signs_;
  std::map<std::string, std::size_t> unset_;  // Each with where it is declared.
};

}  // namespace

void find_signs_in_flow(const Script& code, const ScriptFacts& facts, bool starts_with_errexit,
                        std::vector<Sign>& signs) {
  ErrexitFinder errexit(facts, starts_with_errexit, signs);
  LocalFinder locals(facts, signs);
  for (const Command* command : code.commands()) {
    walk(*command, errexit);
    walk(*command, locals);
  }
}

}  // namespace simi::difftest::survey
