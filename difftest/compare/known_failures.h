// What one candidate is already known to get wrong, and why.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "difftest/compare/result.h"

namespace simi::difftest {

// Removes the name of a case from the start of a line of a list.
std::string take_listed_name(std::string_view& line);

// Whether an entry with this reason excuses the verdict. One that begins with a verdict's name excuses no
// other.
bool excuses(std::string_view reason, Verdict verdict);

class KnownFailures {
 public:
  // Reads a known-failures file, a brush suite, or a folder of brush suites. Throws on a mistake in one.
  void load(const std::filesystem::path& path);

  // Tells of a case of the run. An entry is for one case: that with its whole name, or else the only one
  // whose name ends so.
  void expect(const std::string& name);

  // The name in a list under which a case is found.
  [[nodiscard]] std::optional<std::string> entry_for(const std::string& name) const;

  // The reason, if the case is listed under its name or the last components of it, or a marked test of a
  // brush suite has its script.
  [[nodiscard]] std::optional<std::string> find(const Case& test) const;

  [[nodiscard]] bool has_brush_suite() const { return !suites_.empty(); }

  // The names in known-failures files that fit no case of the run.
  [[nodiscard]] std::vector<std::string> unmet() const { return {unmet_.begin(), unmet_.end()}; }
  // Those that are for no case because they fit several, each with two of them.
  [[nodiscard]] std::vector<std::string> ambiguous() const;
  // Whether the files have entries, and none of them fits a case of the run.
  [[nodiscard]] bool is_foreign() const { return !by_name_.empty() && fitting_.empty(); }

  // All that the list says, for telling two lists apart.
  [[nodiscard]] std::string contents() const;

 private:
  void load_list(const std::filesystem::path& file);
  void load_brush_suite(const std::filesystem::path& file);

  std::map<std::string, std::string, std::less<>> by_name_;
  std::map<std::string, std::string, std::less<>> by_title_;  // FILE/TITLE of the marked tests of suites.
  std::map<std::string, std::string> by_script_;
  std::set<std::filesystem::path> suites_;
  std::map<std::string, std::set<std::string>, std::less<>> fitting_;  // The cases that end like each entry.
  std::set<std::string> unmet_;
};

}  // namespace simi::difftest
