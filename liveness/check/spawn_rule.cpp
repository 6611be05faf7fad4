// unsupervised-spawn: a background job that nobody looks after.
#include <algorithm>
#include <utility>

#include "liveness/check/rule.h"
#include "liveness/check/scan.h"
#include "script_reader/invocation.h"

namespace simi::liveness {
namespace {

using namespace reader;

constexpr int kWindow = 6;

struct Job {
  std::uint32_t offset;
  int commands_left = kWindow;
};

using Jobs = std::vector<Job>;

bool is_last_job_pid(const WordPart& part) {
  if (part.kind != PartKind::kModified) return part.is_special('!');
  return part.modifier->kind != ModifierKind::kInvalid && part.modifier->subject.is_special('!');
}

// Follows the commands in source order, with the jobs that still await a `wait` or a `$!`.
class SpawnRule final : public Visitor {
 public:
  explicit SpawnRule(Hits& hits) : hits_(hits) {}

  void check(const Script& script) {
    for (const Command* command : script.commands()) walk(*command, *this);
    report(jobs_);
  }

  using Visitor::visit;
  bool visit(const WordPart& part) override {
    if (is_last_job_pid(part)) {
      jobs_.clear();
      pid_used_ = true;
    }
    if (part.kind < PartKind::kCommand) return hits_.may_descend();
    if (part.command != nullptr) in_subshell(*part.command);
    return false;
  }

  bool enter(const Command& command) override {
    if (!hits_.may_descend()) return false;
    if (!walk_in_own_order(command)) return true;
    for (const Redirection* item = command.redirections; item != nullptr; item = item->next)
      walk(item->target, *this);
    leave(command);
    return false;
  }

  void leave(const Command& command) override {
    switch (command.kind) {
      case CommandKind::kSimple:
        if (looks_after_jobs(find_invocation(command.as<SimpleCommand>()))) jobs_.clear();
        return count_command();
      case CommandKind::kBackground:
        count_command();
        return jobs_.push_back({command.span.begin});
      case CommandKind::kPipeline:
        if (command.as<Pipeline>().commands.size() > 1) count_command();
        return;
      case CommandKind::kSubshell:
        return count_command();
      default:
        return;
    }
  }

 private:
  // Returns false for the commands whose children simply run one after another in this shell.
  bool walk_in_own_order(const Command& command) {
    switch (command.kind) {
      case CommandKind::kBackground:
      case CommandKind::kSubshell:
        in_subshell(*command.as<Group>().body);
        return true;
      case CommandKind::kPipeline:
        if (command.as<Pipeline>().commands.size() == 1) return false;
        for (const Command* stage : command.as<Pipeline>().commands) in_subshell(*stage);
        return true;
      case CommandKind::kIf:
        walk_if(command.as<IfCommand>());
        return true;
      case CommandKind::kCase:
        walk_case(command.as<CaseCommand>());
        return true;
      case CommandKind::kFunctionDefinition:
        walk_function(command.as<FunctionDefinition>());
        return true;
      default:
        return false;
    }
  }

  // A subshell cannot wait for its parent's jobs, but can read `$!`. Its own jobs are lost when it ends.
  void in_subshell(const Command& body) {
    Jobs outer = std::exchange(jobs_, {});
    const bool used_before = std::exchange(pid_used_, false);
    walk(body, *this);
    report(jobs_);
    jobs_ = pid_used_ ? Jobs() : std::move(outer);
    pid_used_ = pid_used_ || used_before;
  }

  // A definition runs nothing. A job that its body leaves open may be taken up by the commands after it.
  void walk_function(const FunctionDefinition& function) {
    const Jobs outer = std::exchange(jobs_, {});
    const bool used_before = pid_used_;
    walk(*function.body, *this);
    pid_used_ = used_before;
    const Jobs left_open = std::exchange(jobs_, outer);
    count_command();
    resume(left_open);
  }

  void walk_if(const IfCommand& command) {
    Jobs parked;
    for (const IfCommand::Clause& clause : command.clauses) {
      if (clause.condition != nullptr) walk(*clause.condition, *this);
      walk_branch(*clause.body, parked);
    }
    resume(parked);
  }

  void walk_case(const CaseCommand& command) {
    Jobs parked;
    walk(command.subject, *this);
    for (const CaseCommand::Item& item : command.items) {
      for (const CompiledWord& pattern : item.patterns) walk(pattern.word, *this);
      if (item.body == nullptr) continue;
      if (item.falls_through) {
        walk(*item.body, *this);
      } else {
        walk_branch(*item.body, parked);
      }
    }
    resume(parked);
  }

  // The other branches do not follow a job that starts in this one.
  void walk_branch(const Command& body, Jobs& parked) {
    walk(body, *this);
    const auto started_here = std::partition(jobs_.begin(), jobs_.end(),
                                             [&](const Job& job) { return job.offset < body.span.begin; });
    parked.insert(parked.end(), started_here, jobs_.end());
    jobs_.erase(started_here, jobs_.end());
  }

  void resume(const Jobs& jobs) { jobs_.insert(jobs_.end(), jobs.begin(), jobs.end()); }

  bool looks_after_jobs(const Invocation& call) {
    const Words code = call.program == "trap" && !jobs_.empty() ? code_given_to(call.words) : Words();
    if (code.empty()) return call.program == "wait";
    const Script action(text_of(code.front()));
    Hits ignored;
    SpawnRule rule(ignored);
    rule.jobs_ = {{UINT32_MAX}};
    rule.check(action);
    return std::ranges::count(ignored.list, UINT32_MAX, &Hit::offset) == 0;
  }

  void count_command() {
    for (Job& job : jobs_) {
      if (--job.commands_left == 0) report({job});
    }
    std::erase_if(jobs_, [](const Job& job) { return job.commands_left == 0; });
  }

  void report(const Jobs& jobs) {
    for (const Job& job : jobs) {
      hits_.list.push_back({job.offset, kUnsupervisedSpawn,
                            "background command with no use of $! and no wait in the next six commands"});
    }
  }

  Hits& hits_;
  Jobs jobs_;
  bool pid_used_ = false;  // Since the innermost subshell began.
};

}  // namespace

void find_unsupervised_spawns(const Script& script, Hits& hits) { SpawnRule(hits).check(script); }

}  // namespace simi::liveness
