// OLD or NEW: an initramfs as the kernel gets it, and what it holds.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "difftest/sandbox/image.h"
#include "packaging/initramfs/newc.h"

namespace simi::difftest {

class BootImage {
 public:
  // A root folder is packed into the file `scratch`. Throws if `path` is no image, or has nothing to start.
  BootImage(const std::filesystem::path& path, std::string title, const std::filesystem::path& scratch);

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const Image& contents() const { return contents_; }
  // Of its files, as they lie in the guest's memory.
  [[nodiscard]] std::uint64_t raw_bytes() const { return raw_bytes_; }
  [[nodiscard]] std::uint64_t packed_bytes() const { return std::filesystem::file_size(file_); }
  // Whether it has this module, or lists it among those that are built into its kernel.
  [[nodiscard]] bool has_driver(const std::string& module) const;

  // Has simi-initramfs write the image with `shell` as its /bin/sh. Throws with its message if that refuses.
  void swap_into(const std::filesystem::path& output, const std::string& shell) const;

 private:
  std::string title_;
  std::filesystem::path file_;
  Image contents_;
  std::uint64_t raw_bytes_ = 0;
  std::string drivers_;  // Their paths, a line each.
};

// The entries as one archive, with its trailer.
std::string archive_of(initramfs::Archive entries);

}  // namespace simi::difftest
