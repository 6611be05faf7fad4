// The messages that shells write themselves, recognised by their form in ash, dash, bash and simi.
#pragma once

#include <string>
#include <string_view>

namespace simi::difftest {

// The text with one mark in place of each such message, and `sh` in place of the shell's own path.
std::string without_shell_wording(std::string text);

// Such as "the command mount" or "the file /conf/arch.conf": the first that a shell has missed in this text.
std::string what_is_missing(std::string_view text);

bool ends_in_syntax_error(std::string_view errors);

}  // namespace simi::difftest
