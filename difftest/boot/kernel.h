// The processors whose kernels can be booted, and which of them a kernel is for.
#pragma once

#include <string>
#include <string_view>

namespace simi::difftest {

struct Board {
  std::string_view name;
  unsigned elf_machine;
  std::string_view qemu;
  std::string_view debian_package;  // That has this qemu.
  std::string_view arguments;       // For it.
  std::string_view console;
  std::string_view parameters;   // For the kernel.
  std::string_view (*helper)();  // The program for the guest; empty if this build has none.
};

// Throws if the file is no kernel, or one for another processor.
const Board& board_for(const std::string& kernel);

}  // namespace simi::difftest
