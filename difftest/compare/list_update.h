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

  void add_failure(const std::string& name, const std::string& reason);
  void add_pass(const std::string& name);

  // The file's new text. Where `better_reasons` has a case that is new to the list, its reason is taken.
  [[nodiscard]] std::string text(const std::map<std::string, std::string>& better_reasons);

 private:
  std::string earlier_text_;
  KnownFailures earlier_;
  std::set<std::string> stale_;
  std::vector<std::pair<std::string, std::string>> failures_;
};

}  // namespace simi::difftest
