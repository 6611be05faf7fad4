// A case in memory as the text of a case file that needs no other file, unless it needs the script's
// neighbours.
#pragma once

#include <string>

#include "difftest/cases/case.h"

namespace simi::difftest {

// The directives that make the world of `test`: all but the marker and the expectations.
std::string directives_of(const Case& test);

}  // namespace simi::difftest
