#include "script_reader/vocabulary.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "script_reader/invocation.h"

namespace simi::reader {
namespace {

using enum Category;

// The lists are separated by spaces.
std::optional<Category> dialect_of(std::string_view name, std::string_view extensions,
                                   std::string_view foreign) {
  if (is_listed(extensions, name)) return kExtension;
  return is_listed(foreign, name) ? std::optional(kForeign) : std::nullopt;
}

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
  using enum ModifierKind;
  static const std::map<ModifierKind, Feature> kFeatures = {
      {kUseDefault, {kConstruct, "${v-word}"}},
      {kAssignDefault, {kConstruct, "${v=word}"}},
      {kErrorIfUnset, {kConstruct, "${v?word}"}},
      {kUseAlternative, {kConstruct, "${v+word}"}},
      {kLength, {kConstruct, "${#v}"}},
      {kSmallestPrefix, {kConstruct, "${v#pattern}"}},
      {kLargestPrefix, {kConstruct, "${v#pattern}"}},
      {kSmallestSuffix, {kConstruct, "${v%pattern}"}},
      {kLargestSuffix, {kConstruct, "${v%pattern}"}},
      {kReplaceFirst, {kExtension, "${v/pattern/text}"}},
      {kReplaceAll, {kExtension, "${v/pattern/text}"}},
      {kSubstring, {kExtension, "${v:offset:length}"}},
      {kInvalid, {kForeign, "other ${...}"}},
  };
  const ModifierKind kind = modifier.kind;
  // ash works on the joined text, where bash takes each parameter by itself.
  const bool is_of_all = modifier.subject.is_special('@') || modifier.subject.is_special('*');
  if (is_of_all && kind >= kSmallestPrefix && kind <= kReplaceAll) return {kForeign, "${@#pattern}"};
  if (is_of_all && kind == kSubstring) return {kForeign, "${@:offset}"};
  if (kind == kReplaceFirst && is_anchored(modifier.operand.word)) return {kForeign, "${v/#pattern/text}"};
  return kFeatures.at(kind);
}

}  // namespace

bool is_special_builtin(std::string_view command) {
  return is_listed(". : break continue eval exec exit export readonly return set shift times trap unset",
                   command);
}

bool is_builtin(std::string_view command) {
  return is_special_builtin(command) || dialect_of_command(command) == kExtension ||
         is_listed(
             "[ alias bg cd command echo false fc fg getopts hash jobs kill printf pwd read test true type "
             "ulimit umask unalias wait",
             command);
}

std::optional<Category> dialect_of_command(std::string_view command) {
  return dialect_of(command, "[[ chdir help history let local source",
                    "bind builtin caller compgen complete compopt coproc declare dirs disown enable logout "
                    "mapfile popd pushd readarray setopt shopt suspend typeset unsetopt whence");
}

// Those that only tell which shell runs, such as BASH_VERSION, are how a portable script asks.
std::optional<Category> dialect_of_variable(std::string_view variable) {
  return dialect_of(variable, "EPOCHREALTIME EPOCHSECONDS FUNCNAME HOSTNAME RANDOM SHLVL",
                    "BASHOPTS BASHPID BASH_ALIASES BASH_ARGC BASH_ARGV BASH_ARGV0 BASH_CMDS BASH_COMMAND "
                    "BASH_EXECUTION_STRING BASH_LINENO BASH_REMATCH BASH_SOURCE BASH_SUBSHELL BASH_VERSINFO "
                    "COMP_CWORD COMP_WORDS COPROC DIRSTACK EUID GROUPS HISTCMD HOSTTYPE MACHTYPE MAPFILE "
                    "OSTYPE PIPESTATUS SECONDS SHELLOPTS SRANDOM UID");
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

std::optional<Category> dialect_of_shell_option(std::string_view name) {
  return dialect_of(name, "errtrace",
                    "braceexpand emacs functrace histexpand history interactive-comments keyword onecmd "
                    "physical privileged");
}

std::optional<Category> dialect_of_operand(std::string_view command, std::string_view operand) {
  if (command == "local" && operand == "-") return kExtension;
  if (command != "trap" && command != "kill") return std::nullopt;
  std::string capitals(operand.substr(command == "kill" && operand.starts_with('-') ? 1 : 0));
  for (char& letter : capitals) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  if (capitals.starts_with("SIG")) return kExtension;
  if (command == "trap" && is_listed("DEBUG RETURN", capitals)) return kForeign;
  if (command == "trap" && (capitals == "ERR" || capitals != operand)) return kExtension;
  return std::nullopt;
}

std::optional<Category> dialect_of_test_operator(std::string_view command, std::string_view name,
                                                 bool is_unary) {
  if (is_unary) return dialect_of(name, "-k -O -G", "-a -o -v -R -N");
  return command == "[[" ? dialect_of(name, "=~", "") : dialect_of(name, "==", "=~");
}

bool is_silently_different(std::string_view feature) {
  return feature.starts_with('$') || is_listed("{a,b} {1..9} ~+", feature);
}

std::optional<Feature> feature_of(const Command& command) {
  static const std::map<CommandKind, std::string_view> kNames = {
      {CommandKind::kPipeline, "pipeline"},
      {CommandKind::kAndOr, "&& ||"},
      {CommandKind::kBackground, "background job"},
      {CommandKind::kBraceGroup, "{ }"},
      {CommandKind::kSubshell, "subshell"},
      {CommandKind::kIf, "if"},
      {CommandKind::kWhile, "while"},
      {CommandKind::kUntil, "until"},
      {CommandKind::kFor, "for"},
      {CommandKind::kCase, "case"},
      {CommandKind::kFunctionDefinition, "function definition"},
  };
  const bool only_negates =
      command.kind == CommandKind::kPipeline && command.as<Pipeline>().commands.size() < 2;
  if (only_negates || !kNames.contains(command.kind)) return std::nullopt;
  return {{kConstruct, kNames.at(command.kind)}};
}

std::optional<Feature> feature_of(const WordPart& part) {
  switch (part.kind) {
    case PartKind::kTilde:
      if (is_listed("~+ ~-", part.text())) return {{kForeign, "~+"}};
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
  if (redirection.kind == RedirectionKind::kHereString) return {kExtension, "<<<"};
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
  const std::string target = skeleton_of(redirection.target, '0');
  if (redirection.kind == RedirectionKind::kDuplicateOutput &&
      target.find_first_not_of("0123456789-") != std::string::npos) {
    return {kExtension, ">&file"};
  }
  return {kConstruct, "redirection"};
}

}  // namespace simi::reader
