#include "difftest/cases/script_search.h"

#include <algorithm>

#include "difftest/cases/brush.h"
#include "difftest/cases/line_ends.h"

namespace simi::difftest {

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

ScriptSearch::ScriptSearch(const std::vector<std::filesystem::path>& paths, const SearchOptions& options)
    : options_(options),
      search_({paths.begin(), paths.end()}, search_for_cases(options.root, options.passed_over)) {
  reader::require_paths({paths.begin(), paths.end()}, options.root);
}

std::optional<Case> ScriptSearch::operator()() {
  while (suite_.empty()) {
    const std::optional<reader::FoundScript> script = search_.next();
    if (!script) return std::nullopt;
    if (script->role != reader::Role::kNamed || options_.root != nullptr || !is_brush_suite(script->path))
      return case_of(*script);
    read_suite(script->path);
  }
  Case test = std::move(suite_.front());
  suite_.pop_front();
  return test;
}

void ScriptSearch::read_suite(const std::string& path) {
  BrushSuite suite = read_brush_suite(path);
  if (options_.warn) std::ranges::for_each(suite.warnings, options_.warn);
  for (Case& test : suite.cases) {
    if (options_.parse_only) test.parse_only();
    suite_.push_back(std::move(test));
  }
}

Case ScriptSearch::case_of(const reader::FoundScript& script) {
  using enum reader::Role;
  if (script.role == kFolder)
    return Case{.name = script.path, .script = {.origin = script.path}, .error = script.error};
  const bool parse_only = options_.parse_only || script.role == kLibrary || script.role == kGuess;
  Case test = options_.root != nullptr
                  ? load_image_case(script.path, options_.root->on_machine(script.file), parse_only)
                  : load_case(script.path, parse_only);
  if (options_.warn && script.text.find(kCrlf) != std::string::npos)
    options_.warn(script.path + ": it has CRLF line ends, and a shell takes the CR for part of the line");
  // One that is named and executed reads its libraries itself, and a case with directives gets them from
  // those.
  if ((script.role != kNamed || parse_only) && (options_.root != nullptr || !has_case_marker(script.text)))
    search_.follow(script);
  return test;
}

}  // namespace simi::difftest
