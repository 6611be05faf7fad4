#include "difftest/survey/vocabulary.h"

#include <algorithm>
#include <initializer_list>

namespace simi::difftest {
namespace {

using enum Category;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

Feature feature_of(const Modifier& modifier) {
  switch (modifier.kind) {
    case ModifierKind::kUseDefault:
      return {kConstruct, "${v-word}"};
    case ModifierKind::kAssignDefault:
      return {kConstruct, "${v=word}"};
    case ModifierKind::kErrorIfUnset:
      return {kConstruct, "${v?word}"};
    case ModifierKind::kUseAlternative:
      return {kConstruct, "${v+word}"};
    case ModifierKind::kLength:
      return {kConstruct, "${#v}"};
    case ModifierKind::kSmallestPrefix:
    case ModifierKind::kLargestPrefix:
      return {kConstruct, "${v#pattern}"};
    case ModifierKind::kSmallestSuffix:
    case ModifierKind::kLargestSuffix:
      return {kConstruct, "${v%pattern}"};
    case ModifierKind::kReplaceFirst:
    case ModifierKind::kReplaceAll:
      return {kExtension, "${v/pattern/text}"};
    case ModifierKind::kSubstring:
      return {kExtension, "${v:offset:length}"};
    case ModifierKind::kInvalid:
      break;
  }
  return {kForeign, "other ${...}"};
}

}  // namespace

bool is_builtin(std::string_view command) {
  return dialect_of_command(command) == kExtension ||
         is_among(command, {".",        ":",       "[",     "alias",   "bg",    "break",  "cd",    "command",
                            "continue", "echo",    "eval",  "exec",    "exit",  "export", "false", "fc",
                            "fg",       "getopts", "hash",  "jobs",    "kill",  "printf", "pwd",   "read",
                            "readonly", "return",  "set",   "shift",   "test",  "times",  "trap",  "true",
                            "type",     "ulimit",  "umask", "unalias", "unset", "wait"});
}

std::optional<Category> dialect_of_command(std::string_view command) {
  if (is_among(command, {"[[", "chdir", "help", "history", "let", "local", "source"})) return kExtension;
  if (is_among(command, {"builtin", "caller", "compgen", "complete", "declare", "disown", "mapfile", "popd",
                         "pushd", "readarray", "shopt", "typeset"})) {
    return kForeign;
  }
  return std::nullopt;
}

std::optional<Category> dialect_of_variable(std::string_view variable) {
  if (is_among(variable, {"EPOCHREALTIME", "EPOCHSECONDS", "FUNCNAME", "HOSTNAME", "RANDOM", "SHLVL"})) {
    return kExtension;
  }
  if (is_among(variable,
               {"BASHPID", "BASH_REMATCH", "BASH_SOURCE", "EUID", "PIPESTATUS", "SECONDS", "UID"})) {
    return kForeign;
  }
  return std::nullopt;
}

std::optional<Category> dialect_of_option(std::string_view command, char option) {
  struct Options {
    std::string_view command, extensions, foreign;
  };
  constexpr Options kOptions[] = {
      {"echo", "neE", ""},     {"exec", "a", "cl"},  {"export", "n", "f"},
      {"local", "", "aAinrx"}, {"printf", "", "v"},  {"read", "npstu", "aeN"},
      {"set", "E", ""},        {"type", "p", "atP"}, {"wait", "n", ""},
  };
  const Options* options = std::ranges::find(kOptions, command, &Options::command);
  if (options == std::end(kOptions)) return std::nullopt;
  if (options->extensions.find(option) != std::string_view::npos) return kExtension;
  if (options->foreign.find(option) != std::string_view::npos) return kForeign;
  return std::nullopt;
}

std::optional<Category> dialect_of_operand(std::string_view command, std::string_view operand) {
  const bool is_extension = (is_among(command, {"[", "test"}) && operand == "==") ||
                            (command == "[[" && operand == "=~") || (command == "trap" && operand == "ERR") ||
                            (command == "local" && operand == "-");
  if (is_extension) return kExtension;
  if (command == "set" && operand == "pipefail") return kConstruct;
  if (command == "trap" && is_among(operand, {"DEBUG", "RETURN"})) return kForeign;
  return std::nullopt;
}

std::optional<Feature> feature_of(const Command& command) {
  switch (command.kind) {
    case CommandKind::kSimple:
    case CommandKind::kList:
      break;
    case CommandKind::kPipeline:
      if (command.as<Pipeline>().commands.size() > 1) return {{kConstruct, "pipeline"}};
      break;
    case CommandKind::kAndOr:
      return {{kConstruct, "&& ||"}};
    case CommandKind::kBackground:
      return {{kConstruct, "background job"}};
    case CommandKind::kBraceGroup:
      return {{kConstruct, "{ }"}};
    case CommandKind::kSubshell:
      return {{kConstruct, "subshell"}};
    case CommandKind::kIf:
      return {{kConstruct, "if"}};
    case CommandKind::kWhile:
      return {{kConstruct, "while"}};
    case CommandKind::kUntil:
      return {{kConstruct, "until"}};
    case CommandKind::kFor:
      return {{kConstruct, "for"}};
    case CommandKind::kCase:
      return {{kConstruct, "case"}};
    case CommandKind::kFunctionDefinition:
      return {{kConstruct, "function definition"}};
  }
  return std::nullopt;
}

std::optional<Feature> feature_of(const WordPart& part) {
  switch (part.kind) {
    case PartKind::kTilde:
      return {{kConstruct, "tilde"}};
    case PartKind::kModified:
      return feature_of(*part.modifier);
    case PartKind::kArithmetic:
      return {{kConstruct, "$(( ))"}};
    case PartKind::kCommand:
      return {{kConstruct, "$( )"}};
    case PartKind::kBackquoted:
      return {{kConstruct, "backquotes"}};
    case PartKind::kProcessInput:
      return {{kExtension, "<( )"}};
    case PartKind::kProcessOutput:
      return {{kExtension, ">( )"}};
    default:
      return std::nullopt;
  }
}

Feature feature_of(const Redirection& redirection) {
  if (redirection.fd > 9) return {kExtension, "descriptor above 9"};
  if (redirection.kind == RedirectionKind::kHereDocument) return {kConstruct, "here-document"};
  if (redirection.kind == RedirectionKind::kBothOutputs) return {kExtension, "&>file"};
  const std::string_view target = redirection.target.bare_text();
  if (redirection.kind == RedirectionKind::kDuplicateOutput &&
      target.find_first_not_of("0123456789-") != std::string_view::npos) {
    return {kExtension, ">&file"};
  }
  return {kConstruct, "redirection"};
}

}  // namespace simi::difftest
