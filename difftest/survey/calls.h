// The programs that a script runs, those that it looks for first, and where it asks busybox for a shell.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "difftest/survey/script_facts.h"
#include "script_reader/usage.h"

namespace simi::difftest::survey {

struct Calls {
  struct Call {
    std::string command;  // As it is written: a name or a path.
    std::size_t offset;
  };
  // A branch of `if command -v NAME` or `if [ -x NAME ]`.
  struct Branch {
    std::string command;
    bool needs_it;
    std::size_t begin;
    std::size_t end;
  };
  std::vector<Branch> branches;
  std::vector<Call> programs;
  std::set<std::string> looked_for;  // Without their folders. Aliases are among them.
  std::vector<std::size_t> busybox_shells;

  void add_those_in(const Script& code, const ScriptFacts& facts, const reader::Origin& origin);
};

}  // namespace simi::difftest::survey
