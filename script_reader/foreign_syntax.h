// Parses a script to its end, also past the syntax of other shells at which simi's parser stops.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "script_reader/vocabulary.h"
#include "shell/syntax/script.h"

namespace simi::reader {

struct TolerantParse {
  // The script is parsed anew after each piece, until `budget` bytes have been. That keeps the time linear.
  explicit TolerantParse(std::string source, std::ptrdiff_t budget = kBudget);
  static constexpr std::ptrdiff_t kBudget = 64 << 20;

  // With each piece overwritten by as many bytes that simi can parse, so that offsets stay.
  std::string text;
  std::vector<Use> pieces;
  std::optional<SyntaxError> error;  // Where simi stops.
  std::unique_ptr<Script> script;    // Its error, if any, is no known syntax of another shell.
};

}  // namespace simi::reader
