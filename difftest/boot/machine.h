// The emulated machine: the same for OLD and NEW, but for the image and the disk.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "difftest/boot/boot_image.h"
#include "difftest/boot/kernel.h"

namespace simi::difftest {

enum class Which : std::uint8_t { kOld, kNew };

struct MachineOptions {
  std::string kernel;
  std::string disk;
  std::string new_disk;
  std::string command_line;
  std::vector<std::string> qemu_arguments;
};

// Throws if the kernel, a disk or qemu will not do.
const Board& check_machine(const MachineOptions& options);

class Machine {
 public:
  // Writes what the kernel is to load into `folder`. Throws if an image is not for this kernel.
  Machine(const MachineOptions& options, const BootImage& old_image, const BootImage& new_image,
          const std::filesystem::path& folder);

  [[nodiscard]] const Board& board() const { return board_; }
  [[nodiscard]] const BootImage& image(Which which) const { return *images_.at(static_cast<int>(which)); }
  [[nodiscard]] bool has_disk() const { return !options_.disk.empty(); }
  [[nodiscard]] const std::string& init() const { return init_; }  // What the user's rdinit= names.
  [[nodiscard]] const std::string& command_line() const { return command_line_; }

  // The console is qemu's standard input and output. From 1 on, `variation` gives another date and speed.
  [[nodiscard]] std::vector<std::string> command(Which which, unsigned variation, int mailbox_fd) const;
  // The guest's processor is this many times slower in that variation.
  static unsigned slowness(unsigned variation);

 private:
  void check_image(const BootImage& image) const;
  void choose_controllers();
  void complete_command_line();
  [[nodiscard]] std::filesystem::path initrd(Which which) const;

  MachineOptions options_;
  const Board& board_;
  std::array<const BootImage*, 2> images_;
  std::filesystem::path folder_;
  std::vector<std::size_t> controllers_;
  std::string command_line_;
  std::string init_;
  std::time_t date_;
};

}  // namespace simi::difftest
