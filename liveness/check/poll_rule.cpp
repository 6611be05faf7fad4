// unbounded-poll: a loop that sleeps until something is ready, and never gives up.
#include "liveness/check/loop_flow.h"
#include "liveness/check/scan.h"

namespace simi::liveness {
namespace {

// Gathers all functions first, since a loop in one may call another that is defined below it.
class LoopFinder final : public Visitor {
 public:
  LoopFinder(std::string_view text, Hits& hits) : setting{text}, hits_(hits) {}

  using Visitor::visit;
  bool visit(const Word& /*word*/) override { return hits_.may_descend(); }

  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kWhile || command.kind == CommandKind::kUntil)
      loops.push_back(&command.as<Loop>());
    if (command.kind == CommandKind::kFunctionDefinition)
      setting.functions[command.as<FunctionDefinition>().name] = command.as<FunctionDefinition>().body;
    return hits_.may_descend();
  }

  LoopSetting setting;
  std::vector<const Loop*> loops;

 private:
  Hits& hits_;
};

}  // namespace

void find_unbounded_polls(const Script& script, std::string_view text, Hits& hits) {
  LoopFinder found(text, hits);
  for (const Command* command : script.commands()) walk(*command, found);
  for (const Loop* loop : found.loops) {
    const LoopFacts facts = facts_of(*loop, found.setting, hits);
    if (facts.sleeps && facts.awaits_outside && !facts.is_bounded) {
      hits.list.push_back(
          {loop->span.begin, kUnboundedPoll,
           "loop that sleeps until something is ready, with no counter or deadline to end it"});
    }
  }
}

}  // namespace simi::liveness
