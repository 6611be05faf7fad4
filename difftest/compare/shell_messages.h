// The messages that shells write themselves, recognised by their form in ash, dash, bash and simi.
#pragma once

#include <string>

#include "difftest/sandbox/observation.h"

namespace simi::difftest {

// The text with one mark in place of each such message, and `sh` in place of the shell's own path.
std::string without_shell_wording(std::string text);

// Such as "the command mount" or "the file /conf/arch.conf", if the run stopped because that is missing.
std::string what_was_missing(const Observation& seen);

}  // namespace simi::difftest
