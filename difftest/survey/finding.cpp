#include "difftest/survey/finding.h"

#include <fmt/core.h>

#include <algorithm>

#include "script_reader/printable.h"
#include "script_reader/text.h"

namespace simi::difftest::survey {

std::string Finding::message() const {
  std::string line = fmt::format("{}: {}{}{}", kind, name, text.empty() ? "" : ": ", text);
  const auto& [old_shell, old, simi, for_both] = explanation;
  if (!old.empty()) line += fmt::format("  [{}: {}; simi: {}; for both: {}]", old_shell, old, simi, for_both);
  return reader::printable(line);
}

std::vector<Finding> locate(const std::string& script, std::string_view text, std::vector<Hit> hits) {
  std::vector<Finding> findings;
  if (hits.empty()) return findings;
  std::ranges::stable_sort(hits, {}, &Hit::offset);
  reader::Locator locator(text);
  reader::Acceptances comments(text);
  for (Hit& hit : hits) {
    const auto [line, column] = locator.at(hit.offset);
    if (hit.kind != kUnchecked && comments.accept(line, hit.name)) continue;
    const std::string_view excerpt = hit.kind == kUnchecked ? "" : reader::excerpt_at(text, hit.offset);
    findings.push_back(
        {script, line, column, hit.kind, std::move(hit.name), std::string(excerpt), hit.explanation});
  }
  return findings;
}

std::string sarif_of(const std::vector<Finding>& findings, bool is_in_image) {
  std::vector<reader::SarifResult> results;
  for (const Finding& finding : findings) {
    const bool is_unchecked = finding.kind == kUnchecked;
    results.push_back({finding.script.substr(is_in_image ? 1 : 0), finding.line, finding.column,
                       is_unchecked ? std::string(kUnchecked) : reader::printable(finding.name),
                       finding.message(), is_unchecked});
  }
  return reader::sarif_log("simi-difftest survey", results);
}

}  // namespace simi::difftest::survey
