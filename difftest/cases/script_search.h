// Finds the scripts below some paths, and the libraries that they read, and counts what it leaves out.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "difftest/cases/case.h"
#include "difftest/cases/root_folder.h"

namespace simi::difftest {

struct PassedOver {
  struct Tally {
    std::size_t count = 0;
    std::string example;
  };
  std::map<std::string, Tally> by_reason;

  void add(const std::string& reason, const std::string& path);
  // One printable line; empty if nothing was passed over.
  [[nodiscard]] std::string describe() const;
};

struct SearchOptions {
  bool parse_only = false;
  const RootFolder* root = nullptr;              // If set, paths are those of this image.
  PassedOver* passed_over = nullptr;             // If set, it is complete when the search has ended.
  std::function<void(const std::string&)> warn;  // If set, it is told of each unknown key in a suite.
  // If set, a script or library for which it gives a reason is passed over, and its own libraries are not
  // sought.
  std::function<std::string(const Case&)> objection;
};

// A CaseSource. The libraries come last, and are parse-only: running one alone would prove nothing.
class ScriptSearch {
 public:
  ScriptSearch(const std::vector<std::filesystem::path>& paths, const SearchOptions& options);
  std::optional<Case> operator()();

 private:
  struct Folder {
    std::filesystem::path path;
    std::vector<std::string> names;  // Those still to come, the next one last.
  };

  std::optional<Case> visit_named(const std::filesystem::path& path);
  std::optional<Case> visit_found(const std::filesystem::path& path);
  std::optional<Case> enter(const std::filesystem::path& path);
  std::optional<Case> next_library();
  [[nodiscard]] Case load(const std::filesystem::path& path, bool parse_only) const;
  [[nodiscard]] bool is_objected_to(const Case& script) const;
  void note_libraries(const Case& script);
  void look_up(const std::string& pattern, const std::filesystem::path& folder);
  void pass_over(const std::string& reason, const std::filesystem::path& path) const;
  [[nodiscard]] bool points_into_image(const std::filesystem::path& entry) const;
  [[nodiscard]] std::filesystem::path on_machine(const std::filesystem::path& path) const;

  SearchOptions options_;
  std::vector<Folder> open_;
  std::deque<Case> suite_;  // The rest of a brush suite.
  std::set<std::string>
      other_text_;               // Text files without #! that the walk has met, and no script has claimed.
  std::set<std::string> taken_;  // Files that are cases by name or as libraries.
  std::set<std::pair<std::string, std::string>> wanted_;  // Each pattern with the folder of its script.
  std::set<std::string> matched_;                       // Patterns that have been held against `other_text_`.
  std::deque<std::pair<std::string, bool>> libraries_;  // Each with whether it is only a guess.
};

}  // namespace simi::difftest
