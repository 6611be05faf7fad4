// What one script uses, as far as its text shows.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/input.h"

namespace simi::difftest {

enum class Category : std::uint8_t { kInterpreter, kBuiltin, kConstruct, kExtension, kForeign, kExternal };
inline constexpr std::size_t kCategoryCount = 6;

// One use of something that POSIX lacks.
struct Use {
  Category category;  // kExtension or kForeign.
  std::string name;
  std::size_t offset;
};

struct Usage {
  std::array<std::map<std::string, std::size_t>, kCategoryCount> counts;  // By category, then by name.
  std::vector<Use> uses;                                                  // In the order of the text.
  std::set<std::string> functions;                                        // Those that it defines.
  // Names that are neither built-ins nor its own functions: external commands, or another script's functions.
  std::map<std::string, std::size_t> calls;
  // It reads another script, or has no #! and so is read by one.
  bool shares_functions = false;
  std::optional<SyntaxError> error;  // Where simi stops.
  // The first error that is not known syntax of another shell, and so ends the survey.
  std::optional<SyntaxError> stop;

  std::map<std::string, std::size_t>& operator[](Category category) {
    return counts.at(static_cast<std::size_t>(category));
  }
};

// `script` must hold no NUL byte, since the parser's offsets leave those out.
Usage usage_of(std::string_view script);

}  // namespace simi::difftest
