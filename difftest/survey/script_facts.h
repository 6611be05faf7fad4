// What the whole of a piece of code says about its names, for checks that look at one command at a time.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "script_reader/invocation.h"
#include "shell/syntax/script.h"

namespace simi::difftest::survey {

inline constexpr char kUnknown = '\2';  // Stands for an expansion in a text.

struct ScriptFacts {
  explicit ScriptFacts(const Script& code);

  // The texts that the word may stand for: its own, and what is assigned to each variable in it.
  [[nodiscard]] std::vector<std::string> texts_in(const Word& word) const;

  // Whether some test asks if this file is there.
  [[nodiscard]] bool is_tested(const Word& file) const;

  std::set<std::string> tested_files;
  std::map<std::string_view, std::set<std::string>> values;  // Some of those of each variable.
  std::set<std::string_view> globals;                        // Variables that are set outside functions.
  std::map<std::string_view, const Command*> functions;      // Their bodies.
  // The commands whose status `if`, `while`, `until`, `!`, `&&` or `||` looks at.
  std::set<const Command*> conditions;
};

// The variable that an expansion is of; empty if none.
std::string_view variable_in(const WordPart& part);

}  // namespace simi::difftest::survey
