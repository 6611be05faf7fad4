#include "difftest/survey/vocabulary.h"

#include <algorithm>

namespace simi::difftest {
namespace {

using enum Category;

// To ash, the # or % of ${v/#a/b} is an ordinary character.
bool is_anchored(const Word& pattern) {
  if (pattern.count == 0 || pattern.first->kind != PartKind::kLiteral || pattern.first->quoted) return false;
  const std::string_view text = pattern.first->text();
  return text.starts_with('#') || text.starts_with('%');
}

// ash runs the redirection, and substitutes nothing.
bool only_reads_a_file(const Command* command) {
  return command != nullptr && command->kind == CommandKind::kSimple &&
         command->as<SimpleCommand>().word_count == 0 && command->redirections != nullptr &&
         command->redirections->kind == RedirectionKind::kInput;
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
      if (is_anchored(modifier.operand.word)) return {kForeign, "${v/#pattern/text}"};
      [[fallthrough]];
    case ModifierKind::kReplaceAll:
      return {kExtension, "${v/pattern/text}"};
    case ModifierKind::kSubstring:
      // ash cuts the joined text, where bash picks parameters.
      if (modifier.subject.is_special('@') || modifier.subject.is_special('*'))
        return {kForeign, "${@:offset}"};
      return {kExtension, "${v:offset:length}"};
    case ModifierKind::kInvalid:
      break;
  }
  return {kForeign, "other ${...}"};
}

}  // namespace

bool is_among(std::string_view name, std::string_view names) {
  while (!names.empty()) {
    const std::string_view first = names.substr(0, names.find(' '));
    if (first == name) return true;
    names.remove_prefix(std::min(first.size() + 1, names.size()));
  }
  return false;
}

bool is_builtin(std::string_view command) {
  return dialect_of_command(command) == kExtension ||
         is_among(
             command,
             ". : [ alias bg break cd command continue echo eval exec exit export false fc fg getopts hash "
             "jobs kill printf pwd read readonly return set shift test times trap true type ulimit umask "
             "unalias unset wait");
}

std::optional<Category> dialect_of_command(std::string_view command) {
  if (is_among(command, "[[ chdir help history let local source")) return kExtension;
  if (is_among(
          command,
          "bind builtin caller compgen complete compopt coproc declare dirs disown enable logout mapfile "
          "popd pushd readarray setopt shopt suspend typeset unsetopt whence")) {
    return kForeign;
  }
  return std::nullopt;
}

// Those that only tell which shell runs, such as BASH_VERSION, are how a portable script asks.
std::optional<Category> dialect_of_variable(std::string_view variable) {
  if (is_among(variable, "EPOCHREALTIME EPOCHSECONDS FUNCNAME HOSTNAME RANDOM SHLVL")) return kExtension;
  if (is_among(
          variable,
          "BASHOPTS BASHPID BASH_ALIASES BASH_ARGC BASH_ARGV BASH_ARGV0 BASH_CMDS BASH_COMMAND "
          "BASH_EXECUTION_STRING BASH_LINENO BASH_REMATCH BASH_SOURCE BASH_SUBSHELL BASH_VERSINFO COMP_CWORD "
          "COMP_WORDS COPROC DIRSTACK EUID GROUPS HISTCMD HOSTTYPE MACHTYPE MAPFILE OSTYPE PIPESTATUS "
          "SECONDS "
          "SHELLOPTS SRANDOM UID")) {
    return kForeign;
  }
  return std::nullopt;
}

std::optional<Category> dialect_of_option(std::string_view command, char option) {
  struct Options {
    std::string_view command, extensions, foreign;
  };
  constexpr Options kOptions[] = {
      {"alias", "", "p"},
      {"echo", "neE", ""},
      {"exec", "a", "cl"},
      {"export", "n", "f"},
      {"hash", "", "dlpt"},
      {"jobs", "", "nrsx"},
      {"kill", "", "n"},
      {"local", "", "aAilnrux"},
      {"printf", "", "v"},
      {"read", "npstu", "aAceEilN"},
      {"readonly", "", "aAf"},
      {"set", "E", "BHkpPtT"},
      {"trap", "", "l"},
      {"type", "p", "aftP"},
      {"ulimit", "eilmqrux", "bkpPRT"},
      {"umask", "", "p"},
      {"unset", "", "n"},
      {"wait", "n", "fp"},
  };
  const Options* options = std::ranges::find(kOptions, command, &Options::command);
  if (options == std::end(kOptions)) return std::nullopt;
  if (options->extensions.find(option) != std::string_view::npos) return kExtension;
  if (options->foreign.find(option) != std::string_view::npos) return kForeign;
  return std::nullopt;
}

bool is_foreign_shell_option(std::string_view name) {
  return is_among(name,
                  "braceexpand emacs functrace histexpand history interactive-comments keyword onecmd "
                  "physical privileged");
}

std::optional<Category> dialect_of_operand(std::string_view command, std::string_view operand) {
  const bool is_extension =
      (is_among(command, "[ test") && operand == "==") || (command == "[[" && operand == "=~") ||
      (command == "trap" && operand == "ERR") || (command == "local" && operand == "-") ||
      (command == "trap" && operand.starts_with("SIG")) ||
      (command == "kill" && (operand.starts_with("-SIG") || operand.starts_with("SIG")));
  if (is_extension) return kExtension;
  if (command == "set" && operand == "pipefail") return kConstruct;
  if (command == "trap" && is_among(operand, "DEBUG RETURN")) return kForeign;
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
      if (is_among(part.text(), "~+ ~-")) return {{kForeign, "~+"}};
      return {{kConstruct, "tilde"}};
    case PartKind::kModified:
      return feature_of(*part.modifier);
    case PartKind::kArithmetic:
      return {{kConstruct, "$(( ))"}};
    case PartKind::kCommand:
    case PartKind::kBackquoted:
      if (only_reads_a_file(part.command)) return {{kForeign, "$(<file)"}};
      return {{kConstruct, part.kind == PartKind::kCommand ? "$( )" : "backquotes"}};
    case PartKind::kProcessInput:
      return {{kExtension, "<( )"}};
    case PartKind::kProcessOutput:
      return {{kExtension, ">( )"}};
    default:
      return std::nullopt;
  }
}

Feature feature_of(const Redirection& redirection) {
  if (redirection.kind != RedirectionKind::kHereDocument && redirection.target.count > 0 &&
      redirection.target.first->kind == PartKind::kLiteral) {
    const std::string_view start = redirection.target.first->text();
    if (start.starts_with("/dev/tcp/") || start.starts_with("/dev/udp/")) return {kForeign, "/dev/tcp"};
    const bool duplicates = redirection.kind == RedirectionKind::kDuplicateInput ||
                            redirection.kind == RedirectionKind::kDuplicateOutput;
    if (duplicates && start.size() > 1 && start.ends_with('-') &&
        start.find_first_not_of("0123456789") == start.size() - 1)
      return {kForeign, ">&n-"};
  }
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
