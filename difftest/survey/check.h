// `survey --check`: each use of a feature that ash, or POSIX, lacks.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "difftest/survey/usage.h"

namespace simi::difftest {

inline constexpr std::string_view kUnchecked = "unchecked";

struct CheckOptions {
  bool posix = false;             // Ash's extensions count too.
  std::set<std::string> allowed;  // The names of features that do not count.
};

// All text in here is printable.
struct Finding {
  std::string script;
  std::size_t line = 1;
  std::size_t column = 1;  // In characters.
  std::string_view kind;   // "not in ash", "not in POSIX" or kUnchecked.
  std::string name;        // The feature, or why the rest of the script is unchecked.
  std::string text;        // The script from there on, cut short.
};

// In the order of the text.
std::vector<Finding> findings_in(const std::string& script, std::string_view text, const Usage& usage,
                                 const CheckOptions& options);

}  // namespace simi::difftest
