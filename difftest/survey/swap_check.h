// `survey --swap`: the lines of a script that may behave differently once simi has taken the old shell's
// place.
#pragma once

#include <map>
#include <set>
#include <string>

#include "difftest/survey/finding.h"
#include "script_reader/file_tree.h"
#include "script_reader/usage.h"

namespace simi::difftest::survey {

// What all the scripts that may run together define.
struct Definitions {
  std::set<std::string> functions;
  std::set<std::string> variables;  // Only of the files that are read with the dot command.
  std::set<std::string> folders;    // Those that they put on PATH.

  void add(const reader::Usage& usage, bool is_read);
};

class SwapCheck {
 public:
  // `old_shell` is "ash", "dash" or "bash". Without a root, no command counts as missing.
  SwapCheck(std::string_view old_shell, const reader::FileTree* root, const Definitions& definitions);

  // `is_read`: another script reads it with the dot command.
  std::vector<Hit> hits_in(std::string_view script, bool is_read);

 private:
  void add(std::vector<Hit>& hits, std::string_view difference, std::size_t offset,
           std::string_view name = "") const;
  void add_uses(std::vector<Hit>& hits, std::string_view script, const reader::Usage& usage, bool is_read,
                bool is_for_bash) const;
  bool is_missing(const std::string& command);

  std::string_view sh_;
  std::string_view old_shell_;  // Of the script at hand.
  const reader::FileTree* root_;
  const Definitions& definitions_;
  std::vector<std::string> search_path_;
  std::map<std::string, bool> missing_;
};

}  // namespace simi::difftest::survey
