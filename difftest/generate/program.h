// Random shell programs that end, and whose status, output and files depend on nothing but the shell.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace simi::difftest {

// About the language: expansions, control flow and built-ins.
std::string generate_program(std::uint64_t seed);

// About processes: who is whose child, whom a signal ends, and who holds a descriptor.
std::string generate_process_program(std::uint64_t seed);

// About the language, and with no result that POSIX.1-2024 leaves open. `flags` name the optional features
// that it may use, and may hold `checks` and `ash` (see rules.h).
std::string generate_posix_program(std::uint64_t seed, const std::vector<std::string>& flags);

}  // namespace simi::difftest
