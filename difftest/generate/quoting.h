// The ways to write any text as one shell word, and to nest a script in backquotes.
#pragma once

#include <string>
#include <string_view>

namespace simi::difftest {

std::string single_quoted(std::string_view text);
std::string double_quoted(std::string_view text);
std::string dollar_quoted(std::string_view text);

// A backslash before every byte but letters and digits. A newline and the empty word need quotes instead.
std::string backslash_quoted(std::string_view text);

// `text` with a backslash before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special);

// The command substitution that runs `script`, for use outside double quotes.
std::string backquoted(std::string_view script);

}  // namespace simi::difftest
