// The signs, in a script's text, of the differences in differences.toml.
#pragma once

#include <string_view>
#include <vector>

#include "difftest/survey/script_facts.h"

namespace simi::difftest::survey {

struct Sign {
  std::string_view name;  // Of the difference. The table says from which shells it is one.
  std::size_t offset;
};

// In single commands and words.
void find_signs_in_commands(const Script& code, std::string_view text, const ScriptFacts& facts,
                            std::vector<Sign>& signs);

// In what depends on the commands before: `set -e` and `local`. With `starts_with_errexit`, `set -e` is on at
// first.
void find_signs_in_flow(const Script& code, const ScriptFacts& facts, bool starts_with_errexit,
                        std::vector<Sign>& signs);

}  // namespace simi::difftest::survey
