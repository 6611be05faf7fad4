#include "script_reader/shell_tests.h"

#include <fnmatch.h>
#include <re2/re2.h>

#include <algorithm>

#include "script_reader/invocation.h"
#include "script_reader/vocabulary.h"
#include "shell/syntax/walk.h"

namespace simi::reader {
namespace {

using Truth = std::optional<bool>;         // In simi; nothing if it depends on more than the shell.
using Value = std::optional<std::string>;  // Likewise.

constexpr int kDeepestCondition = 16;

Truth negation(Truth truth) { return truth ? Truth(!*truth) : truth; }
Truth both(Truth a, Truth b) {
  return a == false || b == false ? Truth(false) : a && b ? Truth(true) : std::nullopt;
}
Truth either(Truth a, Truth b) { return negation(both(negation(a), negation(b))); }

bool names_another_shell(const Value& value) {
  static const RE2 kName(R"((?:.*[-/*])?x?(?:r?ba|z|m?k)sh\*?)", RE2::Latin1);
  return value && RE2::FullMatch(*value, kName);
}

bool is_of_another_shell(const WordPart& part) {
  return part.kind == PartKind::kVariable && part.name != nullptr &&
         is_listed(
             "BASH BASH_VERSION BASH_VERSINFO BASH_SOURCE BASHPID KSH_VERSION POSH_VERSION YASH_VERSION "
             "ZSH_NAME ZSH_VERSION",
             part.name->name());
}

Value value_of(const Word& word, int depth = 0) {
  std::string text;
  for (const WordPart& part : word.parts()) {
    if (part.kind == PartKind::kLiteral) {
      text += part.text();
    } else if (!is_of_another_shell(part.kind == PartKind::kModified ? part.modifier->subject : part)) {
      return std::nullopt;
    } else if (part.kind == PartKind::kModified && part.modifier->kind <= ModifierKind::kAssignDefault) {
      const Value fallback =
          depth < kDeepestCondition ? value_of(part.modifier->operand.word, depth + 1) : std::nullopt;
      if (!fallback) return std::nullopt;
      text += *fallback;
    }
  }
  return text;
}

Truth truth_of_test(std::span<const Value> words) {
  constexpr std::size_t kLongestTest = 64;
  if (words.size() > kLongestTest) return std::nullopt;
  for (const std::string_view joints : {"-o ||", "-a &&"}) {
    for (std::size_t at = 1; at + 1 < words.size(); ++at) {
      if (is_listed(joints, words[at].value_or("")))
        return (joints[1] == 'o' ? either : both)(truth_of_test(words.first(at)),
                                                  truth_of_test(words.subspan(at + 1)));
    }
  }
  if (words.empty()) return false;
  if (words.size() == 3 && is_listed("= == !=", words[1].value_or(""))) {
    const bool is_pattern = words[2] && words[2]->find('*') != std::string::npos && words[0] != "";
    Truth equal =
        words[0] && words[2] && !is_pattern && words[2] != "*" ? Truth(words[0] == words[2]) : std::nullopt;
    if (!equal && (names_another_shell(words[0]) || names_another_shell(words[2]))) equal = false;
    return words[1] == "!=" ? negation(equal) : equal;
  }
  // Nothing is no number, so the comparison fails.
  if (words.size() == 3 && words[0] == "" && is_listed("-eq -ge -gt", words[1].value_or(""))) return false;
  if (words.size() == 1) return words[0] ? Truth(!words[0]->empty()) : std::nullopt;
  if (words[0] == "!" || (words.size() == 2 && words[0] == "-z"))
    return negation(truth_of_test(words.subspan(1)));
  return words.size() == 2 && words[0] == "-n" ? truth_of_test(words.subspan(1)) : std::nullopt;
}

Truth truth_of_simple(Words words) {
  if (words.empty()) return std::nullopt;
  const std::string name = text_of(words[0]);
  const bool looks_up = is_listed("hash type", name) || (name == "command" && wrapped_command(words).empty());
  if (dialect_of_command(looks_up ? text_of(words.back()) : name) == Category::kForeign) return false;
  if (!is_listed("[ [[ test", name)) return std::nullopt;
  std::vector<Value> values;
  for (const Word& word : words.subspan(1)) {
    Value value = value_of(word);
    if (value != "" || !word.may_split || name == "[[") values.push_back(std::move(value));
  }
  if (name != "test" && !values.empty()) values.pop_back();
  return truth_of_test(values);
}

class Finder final : public Visitor {
 public:
  explicit Finder(const std::set<std::size_t>& lacking) : lacking_(lacking) {}

  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kList) go_through(command.as<CompoundList>().commands, command.span.end);
    for (const Branch& branch : branches_of(command, 0)) {
      if (branch.runs == false || is_probe(*branch.command, branch.is_condition))
        spans.push_back(branch.command->span);
    }
    return true;
  }

  // Returns the command after which simi does not go on, if there is one. What follows a plain `exit` is
  // skipped by every shell, and stands behind no test.
  const Command* go_through(std::span<const Command* const> commands, std::uint32_t end) {
    const auto last =
        std::ranges::find_if(commands, [&](const Command* command) { return leaves(*command, 0); });
    if (last == commands.end()) return nullptr;
    if ((*last)->kind != CommandKind::kSimple) spans.push_back({(*last)->span.end, end});
    return *last;
  }

  std::vector<Span> spans;

 private:
  struct Branch {
    const Command* command;
    Truth runs;
    bool is_condition = false;
  };

  [[nodiscard]] bool is_probe(const Command& command, bool is_condition) const {
    const auto use = lacking_.lower_bound(command.span.begin);
    if (!is_condition || use == lacking_.end() || *use >= command.span.end) return false;
    const bool is_negated =
        command.kind == CommandKind::kPipeline && command.as<Pipeline>().commands.size() == 1;
    for (const Redirection* item = (is_negated ? *command.as<Pipeline>().commands[0] : command).redirections;
         item != nullptr; item = item->next) {
      if (item->fd == 2 || item->kind == RedirectionKind::kBothOutputs) return true;
    }
    return false;
  }

  [[nodiscard]] Truth truth_of(const Command& command, int depth) const {
    if (++depth > kDeepestCondition) return std::nullopt;
    if (command.kind != CommandKind::kPipeline && is_probe(command, true)) return false;
    switch (command.kind) {
      case CommandKind::kSimple:
        return truth_of_simple(command.as<SimpleCommand>().words());
      case CommandKind::kPipeline:
      case CommandKind::kList: {
        const Truth last = truth_of(*command.as<CompoundList>().commands.back(), depth);
        return command.kind == CommandKind::kPipeline && command.as<Pipeline>().negated ? negation(last)
                                                                                        : last;
      }
      case CommandKind::kBraceGroup:
      case CommandKind::kSubshell:
        return truth_of(*command.as<Group>().body, depth);
      case CommandKind::kAndOr: {
        Truth status = true;
        for (const auto& [item, after_success] : command.as<AndOrList>().items)
          status = (after_success ? both : either)(status, truth_of(*item, depth));
        return status;
      }
      default:
        return std::nullopt;
    }
  }

  static Truth matches(const Value& subject, const CaseCommand::Item& item) {
    Truth any = false;
    for (const CompiledWord& each : item.patterns) {
      const Value pattern = value_of(each.word);
      const Truth fits =
          subject && pattern ? Truth(fnmatch(pattern->c_str(), subject->c_str(), 0) == 0) : std::nullopt;
      any = either(any, !fits && names_another_shell(pattern) ? Truth(false) : fits);
    }
    return any;
  }

  // The parts of a command that chooses, each with whether it runs.
  [[nodiscard]] std::vector<Branch> branches_of(const Command& command, int depth) const {
    std::vector<Branch> branches;
    Truth so_far = true;
    if (command.kind == CommandKind::kAndOr) {
      const auto items = command.as<AndOrList>().items;
      for (const auto& [item, after_success] : items) {
        branches.push_back({item, after_success ? so_far : negation(so_far), item != items.back().command});
        so_far = (after_success ? both : either)(so_far, truth_of(*item, depth));
      }
    } else if (command.kind == CommandKind::kIf) {
      for (const auto& [condition, body] : command.as<IfCommand>().clauses) {
        const Truth holds = condition != nullptr ? truth_of(*condition, depth) : true;
        if (condition != nullptr) branches.push_back({condition, so_far, true});
        branches.push_back({body, both(so_far, holds)});
        so_far = both(so_far, negation(holds));
      }
    } else if (command.kind == CommandKind::kCase) {
      const Value subject = value_of(command.as<CaseCommand>().subject);
      Truth falls_in = false;
      for (const CaseCommand::Item& item : command.as<CaseCommand>().items) {
        const Truth fits = matches(subject, item);
        const Truth runs = either(falls_in, both(so_far, fits));
        if (item.body != nullptr) branches.push_back({item.body, runs});
        falls_in = both(runs, item.falls_through);
        so_far = both(so_far, negation(fits));
      }
    }
    return branches;
  }

  // Whether simi never goes on to the next command.
  [[nodiscard]] bool leaves(const Command& command, int depth) const {
    if (++depth > kDeepestCondition) return false;
    if (command.kind == CommandKind::kSimple) {
      const Words words = command.as<SimpleCommand>().words();
      const std::string_view name = words.empty() ? "" : words[0].bare_text();
      return is_listed("exit return", name) || (name == "exec" && words.size() > 1 && !words[1].may_split);
    }
    if (command.kind == CommandKind::kBraceGroup) return leaves(*command.as<Group>().body, depth);
    if (command.kind == CommandKind::kList)
      return std::ranges::any_of(command.as<CompoundList>().commands,
                                 [&](const Command* each) { return leaves(*each, depth); });
    return std::ranges::any_of(branches_of(command, depth), [&](const Branch& branch) {
      return branch.runs == true && leaves(*branch.command, depth);
    });
  }

  const std::set<std::size_t>& lacking_;
};

}  // namespace

Unreached::Unreached(const Script& script, const std::set<std::size_t>& lacking) {
  Finder finder(lacking);
  if (const Command* last = finder.go_through(script.commands(), UINT32_MAX)) end_ = last->span.end;
  for (const Command* command : script.commands()) walk(*command, finder);
  std::ranges::sort(finder.spans, {}, &Span::begin);
  for (const auto [begin, end] : finder.spans) {
    std::size_t& known =
        !spans_.empty() && spans_.rbegin()->second >= begin ? spans_.rbegin()->second : spans_[begin];
    known = std::max<std::size_t>(known, end);
  }
}

bool Unreached::holds(std::size_t offset) const {
  const auto after = spans_.upper_bound(offset);
  return after != spans_.begin() && offset < std::prev(after)->second;
}

}  // namespace simi::reader
