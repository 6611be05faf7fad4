// Whether a text holds a match of an extended regular expression, as `[[ =~ ]]` asks it.
#pragma once

#include <cstdint>
#include <string_view>

#include "shell/base/result.h"

namespace simi::regex {

inline constexpr uint64_t kStepsForMatch = 300000000;  // About a second.

// The error says that the expression is wrong, or that it is beyond the limits on memory and time. A long
// text gets more than `steps`, in proportion.
Result<bool> matches(std::string_view expression, std::string_view text, bool utf8,
                     uint64_t steps = kStepsForMatch);

}  // namespace simi::regex
