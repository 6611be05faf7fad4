// Parses a script to its end, also past the syntax of other shells at which simi's parser stops.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/script.h"

namespace simi::reader {

struct ForeignSyntax {
  std::string_view name;
  std::size_t offset;
};

// The script is parsed anew after each piece of foreign syntax. This bound keeps the time linear.
inline constexpr std::size_t kMostBytesParsedAgain = 64 << 20;

struct TolerantParse {
  // `parsed_again` counts towards the bound.
  TolerantParse(std::string source, std::size_t& parsed_again);

  std::string
      text;  // With each piece overwritten by as many bytes that simi can parse, so that offsets stay.
  std::vector<ForeignSyntax> pieces;
  std::optional<SyntaxError> error;  // Where simi stops.
  std::unique_ptr<Script> script;    // Its error, if any, is no known syntax of another shell.
};

}  // namespace simi::reader
