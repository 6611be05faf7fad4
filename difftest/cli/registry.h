// How a source file adds a subcommand, or cases for the default run, to the program:
//   const Registered<Subcommand> kSurvey({"survey", "count what scripts use", survey_main});
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "difftest/cases/source.h"

namespace simi::difftest {

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  // Gets the words after the name and returns the exit status. An exception is printed and gives 2.
  int (*main)(const std::vector<std::string>& arguments);
};

// Generated cases that `run` takes after the corpus when it is given no PATH.
struct BuiltinCases {
  CaseSource (*open)();
};

template <typename Entry>
struct Registered {
  explicit Registered(const Entry& entry) { all().push_back(entry); }

  static std::vector<Entry>& all() {
    static std::vector<Entry> entries;
    return entries;
  }
};

}  // namespace simi::difftest
