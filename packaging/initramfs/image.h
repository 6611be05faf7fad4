// An image in a file. An initramfs is plain and compressed cpio archives one after another, with zeros
// between them; a part that is not changed, such as early microcode, is written back byte for byte.
#pragma once

#include <filesystem>
#include <list>
#include <string>

#include "packaging/initramfs/compressors.h"
#include "packaging/initramfs/newc.h"

namespace simi::initramfs {

struct Part {
  std::size_t zeros_before = 0;
  std::string_view stored;
  const Compressor* compressor = nullptr;
  std::string plain;  // What a compressed part unpacks to.
  std::list<Archive> archives;
  bool is_changed = false;
};

// Its entries are views of what it holds, so it stays where it is.
class Image {
 public:
  explicit Image(const std::filesystem::path& file);
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;

  [[nodiscard]] std::string to_bytes() const;

  std::list<Part> parts;
  std::string_view tar;  // If it is no initramfs but a tar archive, that archive without its compression.

 private:
  void take_part(std::string_view& data, Part& part, std::uint64_t room);

  std::string whole_;
  std::string_view tail_;  // Zeros, and the kernel's boot configuration if there is one.
};

// Up to kLargestImage bytes of a file, which may be a pipe.
std::string read_file(const std::filesystem::path& file);

}  // namespace simi::initramfs
