// Finds the other parts of simi from where this program lies: installed under any prefix, or in a checkout.
#pragma once

#include <filesystem>
#include <string>

namespace simi::difftest {

// The simi beside this program or in its build tree; failing those, the bare name, for a search of PATH.
std::string find_simi();
std::string find_simi_initramfs();  // Likewise.

// Throws if there is none.
std::filesystem::path find_corpus();

// The file that `--with NAME` means: NAME if it exists, or else one that comes with simi. Throws if neither.
std::filesystem::path find_directives(const std::string& name);

// How to start this program again.
std::string own_command();

}  // namespace simi::difftest
