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

std::string missing_in(std::string_view text, const Observation& seen) {
  // In ash, dash and simi; in the same three, for a name without a slash; for the argument in a #! line.
  static const RE2 kDotFile(
      R"((?:(?:\.|source): (?:line \d+: )?|\bd?a?sh: (?:\d+: )?|/simi: )(?:can't|cannot) open '?(.+?)'?: No such file|)"
      R"((?:\.|source): (?:line \d+: )?(.+?): (?:file )?not found)",
      RE2::Latin1);
  static const RE2 kCommand(kStart + R"((?:.*: )?(.+?): (?:command )?not found$)", RE2::Latin1);
  // bash says this of a command with a slash, and of a dot file.
  static const RE2 kPath(R"(: line \d+: ([^\s:]+): No such file or directory$)", RE2::Latin1);
  constexpr int kStatusNotFound = 127;
  const std::vector<std::string_view> lines = split_lines(text);
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    std::string name;
    std::string searched;
    if (RE2::PartialMatch(*line, kDotFile, &name, &searched)) return "the file " + printable(name + searched);
    // A missing command is not fatal in itself: the script may have gone on, and failed for another reason.
    const bool is_last_word = line == lines.rbegin() && seen.output.empty();
    if (seen.status != kStatusNotFound && !is_last_word) continue;
    if (RE2::PartialMatch(*line, kCommand, &name)) return "the command " + printable(name);
    if (RE2::PartialMatch(*line, kPath, &name)) return "the file " + printable(name);
  }
  return {};
}

}  // namespace

std::string without_shell_wording(std::string text) {
  static const Pattern kRules[] = {
      Pattern(R"(/\.simi/(?:machine|linked|libraries|ash|image)/[^\s:'"\x00]*)", "sh"),
      Pattern(kStart + ".*" + kComplaint + ".*", "(the shell's message)"), Pattern(kPlace, "(the shell) ")};
  for (const Pattern& rule : kRules) rule.replace_in(text);
  return text;
}

std::string what_was_missing(const Observation& seen) {
  if (seen.status == 0) return {};
  std::vector<std::string_view> texts{seen.errors, seen.output};
  // The script may have sent its errors to the console or a log.
  for (const auto& [name, entry] : seen.tree) {
    if (entry.type == FileType::kRegular && !name.starts_with("/script/")) texts.push_back(entry.content);
  }
  for (const std::string_view text : texts) {
    if (std::string missing = missing_in(text, seen); !missing.empty()) return missing;
  }
  return {};
}

}  // namespace simi::difftest
