#include "difftest/cases/script_search.h"

#include <algorithm>
#include <deque>

#include "difftest/cases/brush.h"
#include "difftest/cases/line_ends.h"
#include "difftest/cases/source.h"

namespace simi::difftest {
namespace {

using enum reader::Role;

bool is_suite(const reader::FoundScript& script, const SearchOptions& options) {
  return script.role == kNamed && options.root == nullptr && is_brush_suite(script.path);
}

std::vector<Case> cases_of(const reader::FoundScript& script, const SearchOptions& options) {
  if (script.role == kFolder)
    return {{.name = script.path, .script = {.origin = script.path}, .error = script.error}};
  if (is_suite(script, options)) {
    BrushSuite suite = read_brush_suite(script.path);
    std::ranges::for_each(suite.warnings, options.warn);
    if (options.parse_only) std::ranges::for_each(suite.cases, &Case::parse_only);
    return std::move(suite.cases);
  }
  // Running a library alone would prove nothing.
  const bool parse_only = options.parse_only || script.role == kLibrary || script.role == kGuess;
  const Case test = options.root != nullptr
                        ? load_image_case(script.path, options.root->on_machine(script.file), parse_only)
                        : load_case(script.path, parse_only);
  if (test.script.text.find(kCrlf) != std::string::npos)
    options.warn(script.path + ": it has CRLF line ends, and a shell takes the CR for part of the line");
  return {test};
}

}  // namespace

reader::SearchOptions search_for_cases(const RootFolder* root, PassedOver* passed_over) {
  const auto pass_over = [=](const std::string& reason, const std::string& path) {
    const bool is_suite = root == nullptr && reason == reader::kOtherText && is_brush_suite(path);
    if (passed_over != nullptr)
      passed_over->add(is_suite ? "in YAML, which only --suites reads" : reason, path);
  };
  return {.root = root,
          .links = reader::Links::kEach,
          .is_also_script = has_case_marker,
          .marker_to_skip = ".not-cases",
          .pass_over = pass_over};
}

CaseSource cases_in(const std::vector<std::filesystem::path>& paths, const SearchOptions& options) {
  if (options.passed_over != nullptr) *options.passed_over = {};
  const std::vector<std::string> names(paths.begin(), paths.end());
  reader::require_paths(names, options.root);
  reader::SearchOptions search = search_for_cases(options.root, options.passed_over);
  search.keeps_texts = false;
  // One that is named and executed reads its libraries itself, and a case with directives gets them from
  // those.
  search.follows = [&](const reader::FoundScript& script) {
    return (script.role != kNamed || (options.parse_only && !is_suite(script, options))) &&
           (options.root != nullptr || !has_case_marker(script.text));
  };
  return [options, scripts = reader::search(names, search), next = 0U,
          cases = std::deque<Case>()]() mutable -> std::optional<Case> {
    while (cases.empty() && next < scripts.size())
      std::ranges::move(cases_of(scripts[next++], options), std::back_inserter(cases));
    if (cases.empty()) return std::nullopt;
    Case test = std::move(cases.front());
    cases.pop_front();
    return test;
  };
}

}  // namespace simi::difftest
