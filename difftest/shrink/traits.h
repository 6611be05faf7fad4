// What a script is made of, in words such as "case", "read -r" or "$(( << ))". The shrinker tries to be rid
// of traits, and those that it cannot be rid of point at the cause of a difference.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/script.h"

namespace simi::difftest {

// What any script needs in order to show a result, such as `echo` or a plain assignment, is no trait.
enum class Tier : std::uint8_t {
  kConstruct,  // It may well be there only to carry the cause: a subshell, a `case`.
  kSpecific,   // An operator, an option, a utility or a special variable.
};

struct Trait {
  std::string name;
  Tier tier;
  Span command;                 // The innermost one that has it.
  bool is_unspecified = false;  // Shells differ on it by right, so no cut may bring it in.
};

// One for each use. A script that does not parse has a single trait: the syntax at which that fails.
std::vector<Trait> traits_of(std::string_view text, const Script& parsed);
std::vector<Trait> traits_of(std::string_view text);

}  // namespace simi::difftest
