// What one script uses, as far as its text shows.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "script_reader/shell_tests.h"
#include "script_reader/vocabulary.h"
#include "shell/syntax/script.h"

namespace simi::reader {

struct Usage {
  std::vector<Use> uses;               // In the order of the text.
  std::set<std::string> functions;     // Those that it defines.
  std::set<std::string> variables;     // Those that it sets, as "$NAME".
  std::set<std::string> search_paths;  // What it sets PATH to for good, with `$` for each expansion.
  // Names that are neither built-ins nor its own functions: external commands, or another script's functions.
  std::map<std::string, std::size_t> calls;
  // It reads another script, or has no #! and so is read by one.
  bool shares_functions = false;
  std::optional<SyntaxError> error;  // Where simi stops.
  // The first error that is not known syntax of another shell, and so ends the survey.
  std::optional<SyntaxError> stop;
  Unreached unreached;

  // The absolute folders that `search_paths` spell out.
  [[nodiscard]] std::set<std::string> search_folders() const;
  // Whether simi would get to this use, and lacks it. What ash and dash also give a meaning of their own
  // counts only in a script that `is_for_bash`.
  [[nodiscard]] bool is_lacking(const Use& use, bool is_for_bash) const;
};

// Where a piece of code stands in its script: the whole, or a string for `eval`, `trap` or `sh -c`.
struct Origin {
  std::size_t offset = 0;
  bool is_verbatim = true;  // Otherwise all of it is said to stand at `offset`.
  int depth = 0;

  [[nodiscard]] std::size_t in_script(std::size_t in_code) const {
    return offset + (is_verbatim ? in_code : 0);
  }
};

// For a caller that looks for more. It gets the whole script last.
using CodeHandler = std::function<void(const Script& code, std::string_view text, const Origin& origin)>;

// `script` must hold no NUL byte, since the parser's offsets leave those out.
Usage usage_of(std::string_view script, const CodeHandler& handler = {});

}  // namespace simi::reader
