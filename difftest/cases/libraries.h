// Which files a script reads with the dot command, as far as its text shows.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace simi::difftest {

// Patterns for fnmatch, in which `*` stands for what is known only when the script runs. A script that is
// the argument in the #! line counts too.
std::set<std::string> library_patterns(std::string_view script);

}  // namespace simi::difftest
