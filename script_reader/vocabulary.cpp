#include "script_reader/vocabulary.h"

#include <map>

#include "script_reader/invocation.h"
#include "shell/base/text.h"

namespace simi::reader {
namespace {

using enum Category;

// To ash, the # or % of ${v/#a/b} is an ordinary character.
bool is_anchored(const Word& pattern) {
  return pattern.count > 0 && pattern.first->kind == PartKind::kLiteral && !pattern.first->quoted &&
         pattern.first->text().find_first_of("#%") == 0;
}

// ash runs the redirection, and substitutes nothing.
bool only_reads_a_file(const Command* command) {
  return command != nullptr && command->kind == CommandKind::kSimple &&
         command->as<SimpleCommand>().word_count == 0 && command->redirections != nullptr &&
         command->redirections->kind == RedirectionKind::kInput;
}

// `((a) | (b))` is two subshells in any shell.
bool is_arithmetic_command(const Group& outer, std::string_view script) {
  const Command& inner = *outer.body;
  return inner.kind == CommandKind::kSubshell && inner.span.begin == outer.span.begin + 1 &&
         text_at(script, {inner.span.end - 1, outer.span.end}).starts_with("))");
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
  constexpr std::string_view kOfOtherShells =
      "bind builtin caller compgen complete compopt coproc declare dirs disown enable logout mapfile popd "
      "pushd readarray setopt shopt suspend typeset unsetopt whence";
  if (is_listed("[[ chdir help history let local source", command)) return kExtension;
  return is_listed(kOfOtherShells, command) ? std::optional(kForeign) : std::nullopt;
}

// Each list has variables, options of built-ins, and then their operands. Variables that only tell which
// shell runs, such as BASH_VERSION, are in neither: they are how a portable script asks.
std::optional<Category> dialect_of(std::string_view feature) {
  static const Regex kForeignFeatures(
      R"(\$BASH_(ALIASES|ARGC|ARGV0?|CMDS|COMMAND|EXECUTION_STRING|LINENO|REMATCH|SOURCE|SUBSHELL|VERSINFO)|)"
      R"(\$(BASHOPTS|BASHPID|COMP_CWORD|COMP_WORDS|COPROC|DIRSTACK|EUID|GROUPS|HISTCMD|HOSTTYPE|MACHTYPE)|)"
      R"(\$(MAPFILE|OSTYPE|PIPESTATUS|SECONDS|SHELLOPTS|SRANDOM|UID)|)"
      "alias -p|exec -[cl]|export -f|hash -[dlpt]|jobs -[nrsx]|kill -n|local -[aAilnrux]|printf -v|"
      "read -[aAceEilN]|readonly -[aAf]|set -[BHkpPtT]|trap -l|type -[aftP]|ulimit -[bkpPRT]|umask -p|"
      "unset -n|wait -[fp]|set -o (braceexpand|emacs|functrace|histexpand|history|interactive-comments)|"
      "set -o (keyword|onecmd|physical|privileged)|"
      R"(printf \\[EuU]|trap (?i:DEBUG|RETURN)|(\[\[?|test) -[aovRN]|(\[|test) =~)");
  static const Regex kExtensions(
      R"(\$(EPOCHREALTIME|EPOCHSECONDS|FUNCNAME|HOSTNAME|RANDOM|SHLVL)|)"
      "echo -[neE]|exec -a|export -n|read -[npstu]|set -E|set -o errtrace|type -p|ulimit -[eilmqrux]|wait -n|"
      R"(local -|printf \\[ex]|(\[\[?|test) -[kOG]|\[\[ =~|(\[|test) ==|)"
      "(?s)(kill -?|trap )(?i:SIG).*|trap ERR|trap ([^-].*)?[a-z].*");
  if (RE2::FullMatch(feature, kForeignFeatures)) return kForeign;
  return RE2::FullMatch(feature, kExtensions) ? std::optional(kExtension) : std::nullopt;
}

bool is_silently_different(std::string_view feature) {
  return feature.starts_with('$') || is_listed("{a,b} {1..9} ~+", feature);
}

std::vector<Feature> features_of(const Command& command, std::string_view script) {
  using enum CommandKind;
  static const std::map<CommandKind, std::string_view> kNames = {
      {kAndOr, "&& ||"},    {kBackground, "background job"},
      {kBraceGroup, "{ }"}, {kSubshell, "subshell"},
      {kIf, "if"},          {kWhile, "while"},
      {kUntil, "until"},    {kFor, "for"},
      {kCase, "case"},      {kFunctionDefinition, "function definition"}};
  static const Regex kKeyword(R"(^function\s+[^\s(])");
  std::vector<Feature> features;
  if (kNames.contains(command.kind)) features.push_back({kConstruct, kNames.at(command.kind)});
  if (command.kind == kPipeline) {
    if (command.as<Pipeline>().commands.size() > 1) features.push_back({kConstruct, "pipeline"});
    if (command.as<Pipeline>().negated) features.push_back({kConstruct, "!"});
  } else if (command.kind == kFunctionDefinition) {
    const std::string_view name = command.as<FunctionDefinition>().name;
    if (!is_name(name) || is_special_builtin(name)) features.push_back({kExtension, "function name"});
    if (RE2::PartialMatch(text_at(script, command.span), kKeyword))
      features.push_back({kExtension, "function keyword"});
  } else if (command.kind == kSubshell && is_arithmetic_command(command.as<Group>(), script)) {
    features.push_back({kForeign, "(( ))"});
  }
  return features;
}

std::optional<Feature> feature_of(const WordPart& part) {
  using enum PartKind;
  const PartKind kind = part.kind;
  if (kind == kModified) return feature_of(*part.modifier);
  if (kind == kTilde && is_listed("~+ ~-", part.text())) return {{kForeign, "~+"}};
  if (kind == kTilde) return {{kConstruct, "tilde"}};
  if (kind == kArithmetic) return {{kConstruct, "$(( ))"}};
  if (kind == kProcessInput || kind == kProcessOutput)
    return {{kExtension, kind == kProcessInput ? "<( )" : ">( )"}};
  if (kind != kCommand && kind != kBackquoted) return std::nullopt;
  if (only_reads_a_file(part.command)) return {{kForeign, "$(<file)"}};
  return {{kConstruct, kind == kCommand ? "$( )" : "backquotes"}};
}

Feature feature_of(const Redirection& redirection) {
  using enum RedirectionKind;
  static const Regex kSocket("^/dev/(tcp|udp)/");
  static const Regex kMove(R"(\d+-)");
  const RedirectionKind kind = redirection.kind;
  if (kind == kHereString) return {kExtension, "<<<"};
  const std::string target = kind == kHereDocument ? "" : skeleton_of(redirection.target, '0');
  if (RE2::PartialMatch(target, kSocket)) return {kForeign, "/dev/tcp"};
  const bool duplicates = kind == kDuplicateInput || kind == kDuplicateOutput;
  if (duplicates && RE2::FullMatch(text_of(redirection.target), kMove)) return {kForeign, ">&n-"};
  if (redirection.fd > 9) return {kExtension, "descriptor above 9"};
  if (kind == kBothOutputs) return {kExtension, "&>file"};
  if (kind == kDuplicateOutput && target.find_first_not_of("0123456789-") != std::string::npos)
    return {kExtension, ">&file"};
  return {kConstruct, kind == kHereDocument ? "here-document" : "redirection"};
}

}  // namespace simi::reader
