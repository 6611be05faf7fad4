#include "shell/unit_tests/tree_shape.h"

#include <vector>

#include "shell/base/text.h"
#include "shell/syntax/script.h"

namespace simi::testing {
namespace {

// In the order of the enumerations.
constexpr const char* kModifiers[] = {"-",  "=", "?",  "+", "length", "#",
                                      "##", "%", "%%", "/", "//",     "substring"};
constexpr const char* kRedirections[] = {"<", ">", ">|", ">>", "<>", "<&", ">&", "&>", "<<", "<<<"};
constexpr const char* kSubstitutions[] = {"$(", "`(", "<(", ">("};
constexpr const char* kCommands[] = {"",   "pipe",  "and-or", "list", "&",    "group",   "subshell",
                                     "if", "while", "until",  "for",  "case", "function"};

using Items = std::vector<std::string>;

std::string joined(const Items& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text += join({&item == items.data() ? "" : separator, item});
  return text;
}

std::string shape(const Word& word);
std::string shape(const WordPart& part);

std::string shape(const Command* command) { return command ? shape_of(*command) : "-"; }

std::string shape(const Modifier& modifier) {
  if (modifier.kind == ModifierKind::kInvalid) return "{invalid}";
  const bool tests_for_empty = modifier.colon && modifier.kind <= ModifierKind::kUseAlternative;
  Items items{shape(modifier.subject),
              join({tests_for_empty ? ":" : "", kModifiers[static_cast<int>(modifier.kind)]})};
  if (modifier.operand.word.count > 0) items.push_back(shape(modifier.operand.word));
  if (modifier.second) items.push_back(shape(modifier.second->word));
  return join({"{", joined(items, " "), "}"});
}

std::string shape(const WordPart& part) {
  const std::string_view mark = part.quoted ? "q" : "";
  switch (part.kind) {
    case PartKind::kLiteral:
      return part.quoted ? join({"'", part.text(), "'"}) : std::string(part.text());
    case PartKind::kTilde:
      return join({"tilde(", part.text(), ")"});
    case PartKind::kAssignmentTilde:
      return join({"assigned(", part.text(), ")"});
    case PartKind::kVariable:
      return join({mark, "$", part.name->name()});
    case PartKind::kPositional:
      return join({mark, "$", Decimal(part.number)});
    case PartKind::kSpecial:
      return join({mark, "$", std::string(1, static_cast<char>(part.number))});
    case PartKind::kModified:
      return join({mark, shape(*part.modifier)});
    case PartKind::kArithmetic:
      return join({mark, "arith(", shape(part.arithmetic->word), ")"});
    default:
      const int index = static_cast<int>(part.kind) - static_cast<int>(PartKind::kCommand);
      return join({mark, kSubstitutions[index], shape(part.command), ")"});
  }
}

std::string shape(const Word& word) {
  Items parts;
  for (const WordPart& part : word.parts()) parts.push_back(shape(part));
  return joined(parts, "+");
}

void add_case(const CaseCommand& command, Items& items) {
  items.push_back(shape(command.subject));
  for (const CaseCommand::Item& item : command.items) {
    Items patterns;
    for (const CompiledWord& pattern : item.patterns) patterns.push_back(shape(pattern.word));
    items.push_back(join({joined(patterns, "|"), ":", shape(item.body), item.falls_through ? "&" : ""}));
  }
}

void add_children(const Command& command, Items& items) {
  switch (command.kind) {
    case CommandKind::kSimple:
      for (const Assignment& assignment : command.as<SimpleCommand>().assignments()) {
        items.push_back(join({assignment.name->name(), ":=", shape(assignment.value)}));
      }
      for (const Word& word : command.as<SimpleCommand>().words()) items.push_back(shape(word));
      return;
    case CommandKind::kPipeline:
      if (command.as<Pipeline>().negated) items.emplace_back("!");
      [[fallthrough]];
    case CommandKind::kList:
      for (const Command* child : command.as<CompoundList>().commands) items.push_back(shape(child));
      return;
    case CommandKind::kAndOr:
      for (const AndOrList::Item& item : command.as<AndOrList>().items) {
        items.push_back(join({item.after_success ? "" : "|| ", shape(item.command)}));
      }
      return;
    case CommandKind::kIf:
      for (const IfCommand::Clause& clause : command.as<IfCommand>().clauses) {
        items.push_back(join({shape(clause.condition), ":", shape(clause.body)}));
      }
      return;
    case CommandKind::kWhile:
    case CommandKind::kUntil:
      return items.push_back(
          join({shape(command.as<Loop>().condition), ":", shape(command.as<Loop>().body)}));
    case CommandKind::kFor:
      items.push_back(
          join({command.as<ForLoop>().name->name(), command.as<ForLoop>().has_words ? " in" : ""}));
      for (const Word& word : command.as<ForLoop>().words) items.push_back(shape(word));
      return items.push_back(shape(command.as<ForLoop>().body));
    case CommandKind::kCase:
      return add_case(command.as<CaseCommand>(), items);
    case CommandKind::kFunctionDefinition:
      items.emplace_back(command.as<FunctionDefinition>().name);
      return items.push_back(shape(command.as<FunctionDefinition>().body));
    default:
      return items.push_back(shape(command.as<Group>().body));
  }
}

}  // namespace

std::string shape_of(const Command& command) {
  Items items;
  add_children(command, items);
  for (const Redirection* item = command.redirections; item; item = item->next) {
    items.push_back(
        join({Decimal(item->fd), kRedirections[static_cast<int>(item->kind)], shape(item->target)}));
  }
  if (command.kind == CommandKind::kSimple) return join({"[", joined(items, " "), "]"});
  return join({"(", kCommands[static_cast<int>(command.kind)], " ", joined(items, " "), ")"});
}

std::string shape_of(std::string_view script) {
  const Script parsed(script);
  Items items;
  for (const Command* command : parsed.commands()) items.push_back(shape_of(*command));
  if (const auto& error = parsed.error()) items.push_back(join({Decimal(error->line), ": ", error->message}));
  return joined(items, " / ");
}

}  // namespace simi::testing
