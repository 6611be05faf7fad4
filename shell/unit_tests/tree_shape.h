// A syntax tree as one line of text, for tests to compare.
#pragma once

#include <string>
#include <string_view>

#include "shell/syntax/tree.h"

namespace simi::testing {

// A simple command is [words], and any other (kind children). The parts of a word are joined by `+`: quoted
// text is in single quotes, and a quoted expansion has a `q` before it.
std::string shape_of(const Command& command);

// The shapes of a script's complete commands, then "LINE: MESSAGE" if it has an error, with " / " between.
std::string shape_of(std::string_view script);

}  // namespace simi::testing
