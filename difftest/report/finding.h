// The divergences of a run, shrunk and grouped by their cause. All text in here is printable.
#pragma once

#include <string>
#include <vector>

namespace simi::difftest {

struct ShellResult {
  std::string shell;
  std::string result;  // On one line, such as "status 0, stdout 'a'".
  bool is_suspect = false;
};

struct FindingGroup {
  std::string shell;
  std::string verdict;
  std::string cause;                // What its scripts need, such as "${v%%p}".
  std::vector<std::string> script;  // The lines of the smallest one.
  std::vector<ShellResult> results;
  std::string file;
  std::vector<std::string> cases;  // Those that shrank to a script of this group.
  // Those that were not shrunk, but no longer diverge without the commands that have the cause.
  std::vector<std::string> presumed_cases;
  std::vector<std::vector<std::string>> other_scripts;

  [[nodiscard]] std::size_t count() const { return cases.size() + presumed_cases.size(); }
  // Such as "dash, 12 cases: ${v%%p}".
  [[nodiscard]] std::string title() const;
};

struct Findings {
  std::vector<FindingGroup> groups;  // The largest first.
  std::size_t out_of_time = 0;       // Divergences in no group, since the budget or the run ended first.
  std::size_t unsteady = 0;          // Those in no group, since they did not show again.

  // Adds those of another shard.
  void add(const Findings& other);
  // One line with the totals.
  [[nodiscard]] std::string overview() const;
};

}  // namespace simi::difftest
