// Brings a known-failures file up to date with a run. Comments, reasons and the entries of other cases stay.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "difftest/compare/known_failures.h"

namespace simi::difftest {

class ListUpdate {
 public:
  // Throws if `file` exists and is not such a list.
  explicit ListUpdate(const std::filesystem::path& file);

  [[nodiscard]] KnownFailures& earlier() { return earlier_; }

  // Throws unless the file may be replaced: a script would also read as a list. earlier() must know the
  // cases.
  void check_kind() const;

  // An entry that was written for another verdict gives way.
  void add_failure(const Case& test, Verdict verdict, const std::string& detail);
  void add_pass(const std::string& name);

  // The file's new text. Where `causes` has a case that is new to the list, that follows its verdict.
  [[nodiscard]] std::string text(const std::map<std::string, std::string>& causes);

 private:
  struct Failure {
    std::string name;
    Verdict verdict;
    std::string detail;
  };

  std::filesystem::path file_;
  std::string earlier_text_;
  KnownFailures earlier_;
  std::set<std::string> stale_;
  std::vector<Failure> failures_;
};

}  // namespace simi::difftest
