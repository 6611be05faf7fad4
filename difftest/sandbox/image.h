// A user's image, unpacked once into a temporary folder, and what putting simi in would change in it.
// simi-initramfs does both, so the lab reads an image exactly as the swap does.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "difftest/sandbox/temporary_folder.h"
#include "script_reader/file_tree.h"

namespace simi::difftest {

using reader::RootFolder;

// Paths are the image's own, without links among their folders.
struct Swap {
  std::vector<std::string> shells;           // What is to lead to the new shell.
  std::map<std::string, std::string> links;  // Those that busybox's applets lack, with their targets.
  std::vector<std::string> left_to_ash;      // Scripts that would still run in busybox's ash. Printable.
  std::string refusal;                       // Why there can be no swap, if so.
};

// Runs simi-initramfs, and returns its output. If it fails, throws with `preface` and its message on one
// line.
std::string run_initramfs_tool(const std::vector<std::string>& command, const std::string& preface = "");

class Image {
 public:
  // `unpacker` is the simi-initramfs program. Throws with its message if the image cannot be read.
  Image(const std::string& path, const std::string& unpacker);

  [[nodiscard]] const RootFolder& root() const { return root_; }
  [[nodiscard]] const Swap& swap() const { return swap_; }

  // Whether the path leads to a regular file.
  [[nodiscard]] bool has(const std::string& path) const;
  // Each place in the usual folders of programs that has this name, once.
  [[nodiscard]] std::vector<std::string> places_of(const std::string& command) const;

  // Without links in it; empty if the image has no busybox, or has it only as /bin/sh.
  [[nodiscard]] const std::string& busybox() const { return busybox_; }
  // The symbolic links to it in the usual folders of programs.
  [[nodiscard]] const std::vector<std::string>& applets() const { return applets_; }

  // Such as "ash" or "bash".
  [[nodiscard]] std::string shell_name() const;

  // Empty if this machine runs the image's programs itself. Otherwise a line for binfmt_misc that lacks only
  // the path of the emulator, and that path. Throws if there is no such emulator.
  struct Emulation {
    std::string rule;
    std::string emulator;
  };
  [[nodiscard]] Emulation emulation() const;

 private:
  void find_busybox();

  TemporaryFolder temporary_;
  RootFolder root_;
  Swap swap_;
  std::string busybox_;
  std::vector<std::string> applets_;
};

}  // namespace simi::difftest
