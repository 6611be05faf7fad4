// Finds simi and the corpus from where this program lies: installed under any prefix, or built in a checkout.
#pragma once

#include <filesystem>
#include <string>

namespace simi::difftest {

// The simi beside this program or in its build tree; failing those, the bare name, for a search of PATH.
std::string find_simi();

// Throws if there is none.
std::filesystem::path find_corpus();

// How to start this program again.
std::string own_command();

}  // namespace simi::difftest
