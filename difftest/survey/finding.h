// What `survey --check` and `survey --swap` report, and the forms in which they print it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "script_reader/findings.h"

namespace simi::difftest::survey {

inline constexpr std::string_view kUnchecked = "unchecked";

// For --swap: what each shell does, and how to write it for both.
struct Explanation {
  std::string_view old_shell;
  std::string_view old;
  std::string_view simi;
  std::string_view for_both;
};

// A finding before its line is known.
struct Hit {
  std::size_t offset;
  std::string_view kind;
  std::string name;  // The feature, or why the rest of the script is unchecked.
  Explanation explanation;
};

struct Finding {
  std::string script;
  std::size_t line = 1;
  std::size_t column = 1;  // In characters.
  std::string_view kind;
  std::string name;
  std::string text;  // The script from there on, cut short.
  Explanation explanation;

  // All but the place, and printable.
  [[nodiscard]] std::string message() const;
};

// In the order of the text, without those that a comment accepts.
std::vector<Finding> locate(const std::string& script, std::string_view text, std::vector<Hit> hits);

std::string sarif_of(const std::vector<Finding>& findings, bool is_in_image);

}  // namespace simi::difftest::survey
