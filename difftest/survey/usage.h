// What one script uses, as far as its text shows.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "shell/syntax/input.h"

namespace simi::difftest {

enum class Category : std::uint8_t { kInterpreter, kBuiltin, kConstruct, kExtension, kForeign, kExternal };
inline constexpr std::size_t kCategoryCount = 6;

struct Usage {
  std::array<std::map<std::string, std::size_t>, kCategoryCount> counts;  // By category, then by name.
  std::set<std::string> functions;                                        // Those that it defines.
  // Names that are neither built-ins nor its own functions: external commands, or another script's functions.
  std::map<std::string, std::size_t> calls;
  // It reads another script, or has no #! and so is read by one.
  bool shares_functions = false;
  std::optional<SyntaxError> error;  // What follows an error is not counted.

  std::map<std::string, std::size_t>& operator[](Category category) {
    return counts.at(static_cast<std::size_t>(category));
  }
};

Usage usage_of(std::string_view script);

}  // namespace simi::difftest
