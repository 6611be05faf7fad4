#include "liveness/check/loop_flow.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <utility>

#include "script_reader/invocation.h"

namespace simi::liveness {
namespace {

using namespace reader;

// A variable, a status, an output or a decision. An edge says that one node has a say in another.
using Node = std::size_t;
constexpr Node kProgress = 0;   // Counters, clocks and input that is used up.
constexpr Node kOutside = 1;    // Files and programs.
constexpr Node kDone = 2;       // The loop ends.
constexpr Node kGiveUp = 3;     // It ends with an error.
constexpr Node kStatement = 4;  // The status of a command that only `set -e` looks at.
constexpr Node kUnused = 5;
constexpr Node kEveryRound = 6;  // The guard of what runs whatever happens.
constexpr Node kFixedNodes = 7;

constexpr std::string_view kSleepers = "sleep usleep";

std::string program_of(const Command& command) {
  return command.kind == CommandKind::kSimple ? find_invocation(command.as<SimpleCommand>()).program : "";
}

// Where a command stands.
struct Context {
  Node status = kStatement;
  Node output = kUnused;
  Node guard = kEveryRound;  // It decides whether the command runs.
  Node arguments = kUnused;  // $1, $# and so on.
  int inner_loops = 0;
  bool in_function = false;
  bool in_subshell = false;
  bool has_own_input = false;  // A pipe or a redirection, which begins anew in each round.
};

class Flow {
 public:
  Flow(const LoopSetting& setting, Hits& hits) : setting_(setting), hits_(hits), edges_(kFixedNodes) {}

  LoopFacts judge(const Loop& loop) {
    const Node arguments = add_node();
    follow(*loop.condition, {.status = kDone, .arguments = arguments});
    follow(*loop.body, {.arguments = arguments});
    for (const Node counter : counters_) {
      if (!reset_.contains(counter)) link(kProgress, counter);
    }
    const std::vector<bool> progress = reached_from(kProgress);
    return {sleeps_, reached_from(kOutside)[kDone], progress[kDone] || progress[kGiveUp]};
  }

 private:
  struct Function {
    Node status, output, guard, arguments;
    bool sleeps = false;
  };

  Node add_node() {
    edges_.emplace_back();
    return edges_.size() - 1;
  }

  void link(Node from, Node to) { edges_[from].push_back(to); }

  Node decision_after(Node guard) {
    const Node decision = add_node();
    link(guard, decision);
    return decision;
  }

  Node variable(std::string_view name) {
    if (is_listed("SECONDS EPOCHSECONDS EPOCHREALTIME", name)) return kProgress;
    const auto [entry, is_new] = variables_.try_emplace(std::string(name), edges_.size());
    if (is_new) add_node();
    return entry->second;
  }

  [[nodiscard]] std::vector<bool> reached_from(Node source) const {
    std::vector<bool> reached(edges_.size());
    for (std::vector<Node> pending{source}; !pending.empty();) {
      const Node node = pending.back();
      pending.pop_back();
      if (reached[node] || node == kUnused) continue;
      reached[node] = true;
      pending.insert(pending.end(), edges_[node].begin(), edges_[node].end());
    }
    return reached;
  }

  // Charged to the script's budget, since nested loops and shared functions are read many times.
  std::string_view source_of(Span span) {
    return hits_.may_spend(span.end - span.begin) ? setting_.text.substr(span.begin, span.end - span.begin)
                                                  : "";
  }

  void follow(const Command& command, Context context) {
    if (!hits_.may_descend() || !hits_.may_spend(1)) return;
    if (is_arithmetic_command(command))
      return follow_arithmetic(source_of(command.span), context.status, context);
    for (const Redirection* item = command.redirections; item != nullptr; item = item->next) {
      if (item->fd != 0 || item->kind == RedirectionKind::kDuplicateInput) continue;
      context.has_own_input = true;
      link(kOutside, context.output);
    }
    switch (command.kind) {
      case CommandKind::kSimple:
        return follow_simple(command.as<SimpleCommand>(), context);
      case CommandKind::kPipeline:
      case CommandKind::kList:
        return follow_list(command.as<CompoundList>(), context);
      case CommandKind::kAndOr:
        return follow_and_or(command.as<AndOrList>(), context);
      case CommandKind::kSubshell:
        context.in_subshell = true;
        [[fallthrough]];
      case CommandKind::kBraceGroup:
        return follow(*command.as<Group>().body, context);
      case CommandKind::kIf:
        for (const IfCommand::Clause& clause : command.as<IfCommand>().clauses) {
          if (clause.condition != nullptr) context.guard = follow_condition(*clause.condition, context);
          follow(*clause.body, context);
        }
        return;
      case CommandKind::kWhile:
      case CommandKind::kUntil:
        ++context.inner_loops;
        context.guard = follow_condition(*command.as<Loop>().condition, context);
        return follow(*command.as<Loop>().body, context);
      case CommandKind::kFor:
        ++context.inner_loops;
        for (const Word& word : command.as<ForLoop>().words)
          follow_word(word, variable(command.as<ForLoop>().name->name()), context);
        return follow(*command.as<ForLoop>().body, context);
      case CommandKind::kCase:
        return follow_case(command.as<CaseCommand>(), context);
      case CommandKind::kBackground:
        sleeps_in_background_ |= is_listed(kSleepers, program_of(*command.as<Group>().body));
        return;
      case CommandKind::kFunctionDefinition:
        return;
    }
  }

  // Bash's `(( i < 5 ))`, which the parser takes for two subshells.
  static bool is_arithmetic_command(const Command& command) {
    if (command.kind != CommandKind::kSubshell) return false;
    const Command& inner = *command.as<Group>().body;
    return inner.kind == CommandKind::kSubshell && inner.span.begin == command.span.begin + 1;
  }

  void follow_list(const CompoundList& list, Context context) {
    const bool is_piped = list.kind == CommandKind::kPipeline && list.commands.size() > 1;
    context.in_subshell |= is_piped;
    const bool slept = sleeps_;
    const Node skipped = skipped_;
    for (const Command* command : list.commands) {
      follow(*command, context);
      context.has_own_input |= is_piped;
    }
    // No round follows a sleep on the way out.
    const bool is_in_loop_itself = !context.in_subshell && !context.in_function && context.inner_loops == 0;
    if (is_in_loop_itself && skipped == skipped_ && !list.commands.empty() &&
        is_listed("break exit return", program_of(*list.commands.back()))) {
      sleeps_ = slept;
    }
  }

  Node follow_condition(const Command& condition, Context context) {
    context.status = decision_after(context.guard);
    follow(condition, context);
    return context.status;
  }

  void follow_and_or(const AndOrList& list, Context context) {
    for (const AndOrList::Item& item : list.items) context.guard = follow_condition(*item.command, context);
    link(context.guard, context.status);
  }

  void follow_case(const CaseCommand& command, Context context) {
    context.guard = decision_after(context.guard);
    follow_word(command.subject, context.guard, context);
    for (const CaseCommand::Item& item : command.items) {
      if (item.body != nullptr) follow(*item.body, context);
    }
  }

  // `status` gets that of the word's command substitutions.
  void follow_word(const Word& word, Node value, const Context& context, Node status = kUnused) {
    if (!hits_.may_descend() || !hits_.may_spend(word.count)) return;
    for (const WordPart& part : word.parts()) {
      follow_parameter(part.kind == PartKind::kModified ? part.modifier->subject : part, value, context);
      if (part.kind == PartKind::kModified) follow_word(part.modifier->operand.word, value, context);
      if (part.kind == PartKind::kArithmetic) {
        follow_arithmetic(source_of(part.arithmetic->word.span), value, context);
        follow_word(part.arithmetic->word, value, context);
      }
      if (part.kind >= PartKind::kCommand && part.command != nullptr) {
        Context inner = context;
        inner.status = status;
        inner.output = value;
        inner.in_subshell = true;
        follow(*part.command, inner);
      }
    }
  }

  void follow_parameter(const WordPart& part, Node value, const Context& context) {
    if (part.kind == PartKind::kVariable && part.name != nullptr) link(variable(part.name->name()), value);
    if (part.kind == PartKind::kPositional || part.kind == PartKind::kSpecial)
      link(part.is_special('?') ? kOutside : context.arguments, value);
  }

  void follow_arithmetic(std::string_view expression, Node value, const Context& context) {
    static const RE2 operand(R"((\+\+|--)?\s*\b([A-Za-z_]\w*)\s*(\+\+|--|(?:[-+*/]|<<|>>)=|==?)?)",
                             RE2::Latin1);
    std::string before;
    std::string name;
    std::string after;
    std::string assigned;
    for (re2::StringPiece rest = expression; RE2::FindAndConsume(&rest, operand, &before, &name, &after);) {
      link(variable(name), value);
      if (context.in_subshell) continue;
      if (!assigned.empty()) assign(assigned, variable(name), context);
      if (!before.empty() || (after.size() > 1 && after != "==") || name == assigned)
        counters_.insert(variable(name));
      if (after == "=") assigned = name;
    }
  }

  void assign(std::string_view name, Node value, const Context& context) {
    if (context.in_subshell || variable(name) == kProgress) return;
    link(value, variable(name));
    link(context.guard, variable(name));
  }

  void follow_assignment(const Word& word, Node status, const Context& context) {
    const std::string_view source = source_of(word.span);
    const std::string_view name = source.substr(0, source.find('='));
    const Node value = add_node();
    const std::size_t uses_before = edges_[variable(name)].size();
    follow_word(word, value, context, status);
    assign(name, value, context);
    if (context.in_subshell) return;
    // `i=$((i + 1))` and `dots=.$dots` count, but `dev=$(resolve "$dev")` and `dev=${dev:-sda}` do not.
    const auto is_default = [](const WordPart& part) {
      return part.kind == PartKind::kModified && part.modifier->kind <= ModifierKind::kErrorIfUnset;
    };
    const auto uses = std::span(edges_[variable(name)]).subspan(uses_before);
    if (std::ranges::count(uses, value) > 0 && !(word.count == 1 && is_default(*word.first)))
      counters_.insert(variable(name));
    if (!word.has_expansion && context.guard == kEveryRound) reset_.insert(variable(name));
  }

  void follow_simple(const SimpleCommand& command, const Context& context) {
    for (const Assignment& assignment : command.assignments())
      follow_assignment(assignment.value, command.word_count == 0 ? context.status : kUnused, context);
    if (command.word_count == 0 || !hits_.may_spend(command.word_count)) return;
    const Invocation call = find_invocation(command);
    const std::span<const Word> arguments = call.words.subspan(call.words.empty() ? 0 : 1);
    Node sink = kUnused;
    if (!context.in_subshell && ends_the_shell(command, call.program)) {
      leave(call.program == "kill" ? kGiveUp : kDone, context);
    } else if (const auto function = setting_.functions.find(call.program);
               function != setting_.functions.end()) {
      sink = follow_call(*function->second, context);
    } else if (is_listed("export local readonly", call.program)) {
      for (const Word& word : arguments) {
        if (word.is_assignment) follow_assignment(word, kUnused, context);
      }
      return;
    } else if (!follow_jump(call.program, arguments, context)) {
      sink = follow_program(call.program, arguments, reads_clock(command), context);
    }
    for (const Word& word : arguments) follow_word(word, sink, context);
  }

  // `exec COMMAND` and `kill $$`.
  static bool ends_the_shell(const SimpleCommand& command, std::string_view program) {
    const Word& last = command.words().back();
    if (program == "kill")
      return std::ranges::any_of(last.parts(), [](auto& part) { return part.is_special('$'); });
    return command.word_count > 1 && command.words().front().bare_text() == "exec";
  }

  // A body is read once, and its calls share what flows in and out. Returns where the arguments go.
  Node follow_call(const Command& body, const Context& context) {
    auto& known = functions_[context.in_subshell];
    if (!known.contains(&body)) {
      const Function nodes = known[&body] = {add_node(), add_node(), add_node(), add_node()};
      const bool slept = std::exchange(sleeps_, false);
      follow(body, {nodes.status, nodes.output, nodes.guard, nodes.arguments, 0, true, context.in_subshell});
      known[&body].sleeps = std::exchange(sleeps_, slept);
    }
    const Function& nodes = known[&body];
    sleeps_ |= nodes.sleeps;
    link(context.guard, nodes.guard);
    link(nodes.status, context.status);
    link(nodes.output, context.output);
    return nodes.arguments;
  }

  // Returns false for a command after which the next one runs.
  bool follow_jump(const std::string& program, std::span<const Word> arguments, const Context& context) {
    // Functions of a library that the script reads are known by their names alone.
    static const RE2 fatal(
        "(?i)(?:^|_)(?:abort|bail|die|emergency|err|error|exit|fail|fatal|give_?up|halt|panic|poweroff|quit|"
        "reboot|rescue)(?:$|_)");
    const bool is_built_in = is_listed("break continue exit return", program);
    if (!is_built_in && (!RE2::PartialMatch(program, fatal) || program.starts_with("log_"))) return false;
    if (!is_built_in) link(kOutside, context.status);  // It may as well be a test, such as has_error.
    const int number = arguments.empty() ? 0 : number_in(arguments.front());
    if (context.in_subshell || (context.in_function && program == "return")) {
      link(context.guard, context.status);
    } else if (program == "break" || program == "continue") {
      if (context.in_function || std::max(number, 1) <= context.inner_loops) return true;
      if (program == "break") return leave(kDone, context);
      skipped_ = decision_after(skipped_);
      link(context.guard, skipped_);
    } else {
      leave(is_built_in && number == 0 ? kDone : kGiveUp, context);
    }
    return true;
  }

  static int number_in(const Word& word) {
    static const RE2 digits(R"((\d+))");
    int number = 0;
    return RE2::FullMatch(word.bare_text(), digits, &number) ? number : 0;
  }

  bool leave(Node ending, const Context& context) {
    link(context.guard, ending);
    link(skipped_, ending);
    return true;
  }

  bool reads_clock(const SimpleCommand& command) {
    const auto is_clock = [](const Word& word) { return constant_text(word) == "/proc/uptime"; };
    return std::ranges::any_of(command.words(), is_clock) ||
           (command.redirections != nullptr && is_clock(command.redirections->target));
  }

  // Returns where the arguments go.
  Node follow_program(const std::string& program, std::span<const Word> arguments, bool reads_uptime,
                      const Context& context) {
    static const RE2 clock(
        "(?i)^(?:date|now)$|deadline|elapsed|expired|timed_?out|(?:check|has|is)_timeout$|timeout_reached|"
        "uptime");
    sleeps_ |= pauses(program, arguments);
    if (is_listed(kSleepers, program) || is_listed(": true false", program)) return kUnused;
    if (is_listed("echo printf", program)) return context.output;
    if (program == "shift" && !context.in_subshell && !context.in_function)
      link(kProgress, context.arguments);
    if (program == "set") return context.arguments;
    if (is_listed("[ [[ test", program)) return follow_test(arguments, context);
    if (program == "let") {
      for (const Word& word : arguments) follow_arithmetic(source_of(word.span), context.status, context);
      return context.status;
    }
    if (program == "expr") {
      link(context.output, context.status);
      return context.output == kUnused ? context.status : context.output;
    }
    const bool uses_up_input = is_listed("getopts read", program) && !context.has_own_input;
    const Node source =
        reads_uptime || uses_up_input || RE2::PartialMatch(program, clock) ? kProgress : kOutside;
    link(source, context.status);
    link(source, context.output);
    for (const Word& word : arguments) {
      if (program == "read") assign(word.bare_text(), source, context);
    }
    return program == "awk" ? context.output : kUnused;  // Scripts count in fractions with it.
  }

  [[nodiscard]] bool pauses(std::string_view program, std::span<const Word> arguments) const {
    if (program == "wait") return sleeps_in_background_;
    if (program != "read") return is_listed(kSleepers, program);
    return read_arguments(arguments, {"dnptu"}).has("-t");
  }

  Node follow_test(std::span<const Word> arguments, const Context& context) {
    const Node result = context.status == kStatement ? kGiveUp : context.status;
    for (const Word& word : arguments) {
      if (is_listed("-b -c -d -e -f -h -L -p -r -S -s -w -x -ef -nt -ot", word.bare_text()))
        link(kOutside, result);
    }
    return result;
  }

  const LoopSetting& setting_;
  Hits& hits_;
  std::vector<std::vector<Node>> edges_;
  std::map<std::string, Node> variables_;
  std::map<const Command*, Function> functions_[2];  // Called in this shell, and in a subshell.
  std::set<Node> counters_;
  std::set<Node> reset_;    // The variables that get a constant in every round.
  Node skipped_ = kUnused;  // Decides whether a `continue` has run so far.
  bool sleeps_ = false;
  bool sleeps_in_background_ = false;
};

}  // namespace

LoopFacts facts_of(const Loop& loop, const LoopSetting& setting, Hits& hits) {
  return Flow(setting, hits).judge(loop);
}

}  // namespace simi::liveness
