// `survey --swap`: the lines of a script that may behave differently once simi has taken the old shell's
// place.
#pragma once

#include <map>
#include <set>
#include <string>

#include "difftest/survey/calls.h"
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

// The commands that an image will have after the swap.
class ImageCommands {
 public:
  ImageCommands(const reader::FileTree& root, const Definitions& definitions);
  bool lacks(const std::string& command);

 private:
  const reader::FileTree& root_;
  std::vector<std::string> search_path_;
  std::map<std::string, bool> lacking_;
};

// One script. It is read once, and judged when the definitions of all are known.
class SwapCheck {
 public:
  // `sh` is "ash", "dash" or "bash". `is_read`: another script reads this one with the dot command.
  SwapCheck(std::string script, std::string_view sh, bool is_read);

  [[nodiscard]] const reader::Usage& usage() const { return usage_; }
  // Without an image, no command counts as missing.
  std::vector<Hit> judge(const Definitions& definitions, ImageCommands* image) &&;

 private:
  void add(std::string_view difference, std::size_t offset, std::string_view name = "");
  void add_use(const reader::Use& use, bool is_for_bash);
  void add_syntax_error();

  std::string script_;
  std::string_view old_shell_;
  bool is_read_;
  std::vector<Hit> hits_;
  Calls calls_;
  reader::Usage usage_;
};

}  // namespace simi::difftest::survey
