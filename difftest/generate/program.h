// Random shell programs that end, and whose status, output and files depend on nothing but the shell.
#pragma once

#include <cstdint>
#include <string>

namespace simi::difftest {

std::string generate_program(std::uint64_t seed);

}  // namespace simi::difftest
