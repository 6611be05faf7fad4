#include "shell/syntax/walk.h"

namespace simi {
namespace {

void walk_optional(const Command* command, Visitor& visitor) {
  if (command) walk(*command, visitor);
}

void walk_children(const Command& command, Visitor& visitor) {
  switch (command.kind) {
    case CommandKind::kSimple:
      for (const Assignment& item : command.as<SimpleCommand>().assignments()) walk(item.value, visitor);
      for (const Word& word : command.as<SimpleCommand>().words()) walk(word, visitor);
      return;
    case CommandKind::kPipeline:
    case CommandKind::kList:
      for (const Command* item : command.as<CompoundList>().commands) walk(*item, visitor);
      return;
    case CommandKind::kAndOr:
      for (const AndOrList::Item& item : command.as<AndOrList>().items) walk(*item.command, visitor);
      return;
    case CommandKind::kBackground:
    case CommandKind::kBraceGroup:
    case CommandKind::kSubshell:
      return walk(*command.as<Group>().body, visitor);
    case CommandKind::kIf:
      for (const IfCommand::Clause& clause : command.as<IfCommand>().clauses) {
        walk_optional(clause.condition, visitor);
        walk(*clause.body, visitor);
      }
      return;
    case CommandKind::kWhile:
    case CommandKind::kUntil:
      walk(*command.as<Loop>().condition, visitor);
      return walk(*command.as<Loop>().body, visitor);
    case CommandKind::kFor:
      for (const Word& word : command.as<ForLoop>().words) walk(word, visitor);
      return walk(*command.as<ForLoop>().body, visitor);
    case CommandKind::kCase:
      walk(command.as<CaseCommand>().subject, visitor);
      for (const CaseCommand::Item& item : command.as<CaseCommand>().items) {
        for (const CompiledWord& pattern : item.patterns) walk(pattern.word, visitor);
        walk_optional(item.body, visitor);
      }
      return;
    case CommandKind::kFunctionDefinition:
      return walk(*command.as<FunctionDefinition>().body, visitor);
  }
}

}  // namespace

void walk(const Command& command, Visitor& visitor) {
  if (!visitor.enter(command)) return;
  walk_children(command, visitor);
  for (const Redirection* redirection = command.redirections; redirection; redirection = redirection->next) {
    if (visitor.visit(*redirection)) walk(redirection->target, visitor);
  }
  visitor.leave(command);
}

void walk(const Word& word, Visitor& visitor) {
  if (!visitor.visit(word)) return;
  for (const WordPart& part : word.parts()) {
    if (!visitor.visit(part)) continue;
    if (part.kind == PartKind::kModified) {
      walk(part.modifier->operand.word, visitor);
      if (part.modifier->second) walk(part.modifier->second->word, visitor);
    } else if (part.kind == PartKind::kArithmetic) {
      walk(part.arithmetic->word, visitor);
    } else if (part.kind >= PartKind::kCommand) {
      walk_optional(part.command, visitor);
    }
  }
}

}  // namespace simi
