#include "difftest/compare/shell_messages.h"

#include <re2/re2.h>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

// "/init: cd: line 3: " in ash, and "/init: 3: " in dash.
const std::string kPlace =
    R"((?:(?:[^\s:'"]+: )+line \d+: |(?:[^\s:'"]+: )*(?:\bd?a?sh|[^\s:'"]*/[^\s:'"]*): (?:[^\s:]+: )?\d+: ))";
// ash's `test`, and a shell that has no script, give only a name.
const std::string kStart = "(?:" + kPlace + R"(|(?:[^\s:'"]+: )*(?:[^\s:'"]*/)?\bd?a?sh: ))";
// A script may write lines of the same form, and those are compared.
const std::string kComplaint =
    "(?i:not (?:found|set|a |an |in |permitted|supported|allowed|valid|implemented)|no "
    "(?:such|space|arg|current|job)|can't|cannot|"
    "denied|bad |illegal|invalid|error|unknown|unbound|read[ -]?only|is a directory|exists|expected|"
    "missing|out of |by (?:zero|0)|too (?:many|long|large|deep)|ambiguous|required|needs |broken pipe|"
    "null|closing paren|exponent|recursion|overflow|only meaningful|can only|usage)";

}  // namespace

std::string without_shell_wording(std::string text) {
  static const Pattern kRules[] = {
      Pattern(R"(/\.simi/(?:machine|linked|libraries|ash|image)/[^\s:'"\x00]*)", "sh"),
      Pattern(kStart + ".*" + kComplaint + ".*", "(the shell's message)"), Pattern(kPlace, "(the shell) ")};
  for (const Pattern& rule : kRules) rule.replace_in(text);
  return text;
}

std::string what_is_missing(std::string_view text) {
  // In ash, dash and simi; in the same three, for a name without a slash; for the argument in a #! line.
  static const RE2 kDotFile(
      R"((?:(?:\.|source): (?:line \d+: )?|\bd?a?sh: (?:\d+: )?|/simi: )(?:can't|cannot) open '?(.+?)'?: No such file|)"
      R"((?:\.|source): (?:line \d+: )?(.+?): (?:file )?not found)",
      RE2::Latin1);
  // In most shells, with ksh's forms of the place and the message; in zsh and in yash.
  static const RE2 kCommand(
      "(?:" + kStart +
          R"(|: \d+: |\[\d+\]: )(?:.*: )?(.+?): (?:command |inaccessible or )?not found(?: \[.*\])?$|)"
          R"((?::\d+: command not found: |: no such command `)([^']+))",
      RE2::Latin1);
  // bash says this of a command with a slash, and of a dot file.
  static const RE2 kPath(R"(: line \d+: ([^:]+): No such file or directory$)", RE2::Latin1);
  // From a program that was to start another.
  static const RE2 kLauncher(
      R"(^(?:\S*/)?(?:env|xargs|timeout|nohup|nice|setsid|chroot|flock): (?:.*(?:command|execute) )?'?([^']+)'?: No such file|)"
      R"(^(\S+): applet not found$)",
      RE2::Latin1);
  // Answers to a question, and ash's words for other files.
  static const RE2 kOther(R"(: (?:type|hash|alias|unalias): |: can't )", RE2::Latin1);
  static const Pattern kAny("not found|[Nn]o such ");
  if (!kAny.found_in(text)) return {};
  for (const std::string_view line : split_lines(text)) {
    std::string name;
    std::string other;
    if (!kAny.found_in(line)) continue;
    if (RE2::PartialMatch(line, kDotFile, &name, &other)) return "the file " + printable(name + other);
    if (RE2::PartialMatch(line, kLauncher, &name, &other)) return "the command " + printable(name + other);
    if (RE2::PartialMatch(line, kOther)) continue;
    if (RE2::PartialMatch(line, kCommand, &name, &other)) return "the command " + printable(name + other);
    if (RE2::PartialMatch(line, kPath, &name)) return "the file " + printable(name);
  }
  return {};
}

bool ends_in_syntax_error(std::string_view errors) {
  // bash adds a line that quotes the script.
  static const Pattern kLast(kStart + R"(.*[Ss]yntax error.*\n(.*: `.*\n)?\z)");
  return kLast.found_in(errors);
}

}  // namespace simi::difftest
