// Other shells' syntax at which simi's parser stops, and how to read on after it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace simi::difftest {

struct ForeignSyntax {
  std::string_view name;
  std::size_t offset;
};

// If such syntax is the cause of the error that the parser met at `error`, overwrites it with as many bytes
// that simi can parse, so that all offsets stay as they were.
std::optional<ForeignSyntax> replace_foreign_syntax(std::string& script, std::size_t error);

}  // namespace simi::difftest
