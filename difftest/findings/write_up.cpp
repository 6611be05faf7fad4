#include "difftest/findings/write_up.h"

#include <fmt/core.h>

#include <algorithm>

#include "difftest/cases/text.h"
#include "difftest/compare/diff.h"
#include "difftest/findings/case_text.h"

namespace simi::difftest {
namespace {

constexpr std::size_t kLongestText = 100;
constexpr std::size_t kNamesShown = 3;

std::string excerpt(std::string_view text, std::size_t from = 0) {
  return fmt::format("{}\"{}\"{}", from > 0 ? "..." : "",
                     printable(text.substr(std::min(from, text.size()), kLongestText)),
                     text.size() > from + kLongestText ? "..." : "");
}

// `from` is where the outputs are worth reading, and `names` are the files on which the shells differ.
std::string result_of(const Observation& seen, std::size_t from, const std::set<std::string>& names) {
  if (seen.ending != Ending::kFinished) return printable(seen.detail);
  std::string text = fmt::format("status {}, {}", seen.status,
                                 seen.output.empty() ? "no output" : "output " + excerpt(seen.output, from));
  std::size_t shown = 0;
  for (const std::string& name : names) {
    if (shown++ == kNamesShown) break;
    const auto found = seen.tree.find(name);
    text += fmt::format(", {}: {}", printable(name),
                        found == seen.tree.end() ? "absent" : describe(found->second));
    if (found != seen.tree.end() && found->second.type == FileType::kRegular &&
        !found->second.content.empty())
      text += ' ' + excerpt(found->second.content);
  }
  if (!seen.errors.empty()) text += ", message " + excerpt(split_lines(seen.errors)[0]);
  return text;
}

}  // namespace

std::vector<std::string> printable_lines(const std::string& script) {
  std::vector<std::string> lines;
  for (std::string_view rest = script; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    lines.push_back(printable(line));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return lines;
}

FindingGroup describe(const LabOptions& lab, const Isolated& isolated, std::size_t shell) {
  const Comparison& comparison = isolated.comparison;
  FindingGroup finding{.shell = lab.candidates[shell - 1].name,
                       .verdict = std::string(name_of(comparison.judgements[shell - 1].verdict)),
                       .script = printable_lines(isolated.body)};
  const Observation& suspect = comparison.observations[shell];
  const Observation& reference = comparison.observations[0];
  const std::size_t parting =
      std::ranges::mismatch(reference.output, suspect.output).in1 - reference.output.begin();
  const std::size_t from =
      reference.output != suspect.output && parting >= kLongestText ? parting - kLongestText / 2 : 0;
  std::set<std::string> names;
  for (const Observation& seen : comparison.observations) {
    if (seen.ending == Ending::kFinished) names.merge(differing_names(reference.tree, seen.tree));
  }
  for (std::size_t other = lab.votes ? 1 : 0; other < comparison.observations.size(); ++other) {
    finding.results.push_back({other == 0 ? lab.control.name : lab.candidates[other - 1].name,
                               result_of(comparison.observations[other], from, names), other == shell});
  }
  return finding;
}

std::string case_file_of(const FindingGroup& finding, const Isolated& isolated) {
  std::string text =
      fmt::format("{}{}# {}\n", isolated.test.script.text, directives_of(isolated.test), finding.title());
  text += fmt::format("# Shrunk{} from {}\n", isolated.is_minimal ? "" : ", until the time ended,",
                      finding.cases[0]);
  for (const ShellResult& result : finding.results)
    text += fmt::format("# {}: {}\n", result.shell, result.result);
  return text;
}

}  // namespace simi::difftest
