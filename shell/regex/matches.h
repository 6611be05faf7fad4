// Whether a text holds a match of an extended regular expression, as `[[ =~ ]]` asks it.
#pragma once

#include <string_view>

#include "shell/base/result.h"

namespace simi::regex {

// The error says that the expression is wrong, or that it is beyond the limits on memory and time.
Result<bool> matches(std::string_view expression, std::string_view text, bool utf8);

}  // namespace simi::regex
