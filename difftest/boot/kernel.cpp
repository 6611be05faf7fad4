#include "difftest/boot/kernel.h"

#include <elf.h>
#include <fmt/core.h>

#include "difftest/cases/text.h"
#include "script_reader/programs.h"

namespace simi::difftest {

// The build makes these from guest/.
std::string_view helper_for_x86_64();
std::string_view helper_for_aarch64();
std::string_view helper_for_armv7();

namespace {

// With an Intel processor Linux would switch page tables at each system call, which is slow to emulate. Its
// tests of the timers spin for a fifth of a second, and that would take longer than the rest of its start.
constexpr Board kBoards[] = {{"x86-64", EM_X86_64, "qemu-system-x86_64", "qemu-system-x86",
                              "-machine pc -cpu qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt", "ttyS0",
                              "nolapic_timer no_timer_check", helper_for_x86_64},
                             {"aarch64", EM_AARCH64, "qemu-system-aarch64", "qemu-system-arm",
                              "-machine virt -cpu cortex-a57", "ttyAMA0", "", helper_for_aarch64},
                             {"armv7", EM_ARM, "qemu-system-arm", "qemu-system-arm",
                              "-machine virt,highmem=off -cpu cortex-a15", "ttyAMA0", "", helper_for_armv7}};

// By the headers that the kernel's documentation gives for booting each processor.
unsigned machine_of(std::string_view head) {
  const auto has = [&](std::size_t offset, std::string_view bytes) {
    return head.size() > offset && head.substr(offset).starts_with(bytes);
  };
  if (has(0x202, "HdrS")) return head.size() > 0x236 && (head[0x236] & 1) != 0 ? EM_X86_64 : EM_386;
  if (has(0x38, "ARM\x64")) return EM_AARCH64;
  if (has(0x24, "\x18\x28\x6f\x01")) return EM_ARM;
  if (has(0x38, "RSC\x05")) return EM_RISCV;
  if (has(0, "MZ") && has(4, "zimg")) return EM_AARCH64;
  return reader::processor_of(head).machine;
}

}  // namespace

const Board& board_for(const std::string& kernel) {
  const std::string head = read_head(kernel, 4096);
  const unsigned machine = machine_of(head);
  for (const Board& board : kBoards) {
    if (board.elf_machine == machine) return board;
  }
  if (machine != EM_NONE)
    throw std::runtime_error(kernel + ": only kernels for x86-64, aarch64 and armv7 can be booted");
  throw std::runtime_error(
      fmt::format("{} is no Linux kernel, such as a bzImage, an Image or a zImage{}", kernel,
                  head.starts_with("\x1f\x8b") ? "; if it is an Image.gz, unpack it with gunzip" : ""));
}

}  // namespace simi::difftest
