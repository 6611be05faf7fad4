// Makes a case of each script that the search finds.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "difftest/cases/case.h"
#include "script_reader/search.h"

namespace simi::difftest {

using reader::PassedOver;
using reader::RootFolder;

struct SearchOptions {
  bool parse_only = false;
  const RootFolder* root = nullptr;              // If set, paths are those of this image.
  PassedOver* passed_over = nullptr;             // If set, it is complete when the search has ended.
  std::function<void(const std::string&)> warn;  // If set, it is told of each unknown key in a suite.
};

// What the lab adds to the search for scripts: cases by their marker, and folders marked `.not-cases`.
reader::SearchOptions search_for_cases(const RootFolder* root, PassedOver* passed_over);

// A CaseSource. The libraries come last, and are parse-only: running one alone would prove nothing.
class ScriptSearch {
 public:
  ScriptSearch(const std::vector<std::filesystem::path>& paths, const SearchOptions& options);
  std::optional<Case> operator()();

 private:
  void read_suite(const std::string& path);
  Case case_of(const reader::FoundScript& script);

  SearchOptions options_;
  reader::Search search_;
  std::deque<Case> suite_;  // The rest of a brush suite.
};

}  // namespace simi::difftest
