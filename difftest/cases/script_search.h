// How the lab searches for scripts. script_search.cpp makes a case of each, for `cases_in`.
#pragma once

#include <functional>
#include <string>

#include "script_reader/search.h"

namespace simi::difftest {

using reader::PassedOver;
using reader::RootFolder;

struct SearchOptions {
  bool parse_only = false;
  const RootFolder* root = nullptr;   // If set, paths are those of this image.
  PassedOver* passed_over = nullptr;  // If set, it gets the files that are no cases.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

// What the lab adds to the search for scripts: cases by their marker, and folders marked `.not-cases`.
reader::SearchOptions search_for_cases(const RootFolder* root, PassedOver* passed_over);

}  // namespace simi::difftest
