// The cpio format that the kernel unpacks ("newc"), read and written in memory, so that owners, modes and
// device nodes survive without root.
#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <string>
#include <string_view>

namespace simi::initramfs {

inline constexpr std::string_view kTrailer = "TRAILER!!!";

struct Entry {
  std::string name;
  std::string_view data;
  bool has_checksum = false;
  std::uint32_t inode = 0;
  std::uint32_t mode = 0;
  std::uint32_t user = 0;
  std::uint32_t group = 0;
  std::uint32_t links = 1;
  std::uint32_t mtime = 0;
  std::array<std::uint32_t, 4> devices{};  // The numbers of the one that holds it, and of the one that it is.
};

using Archive = std::list<Entry>;  // Up to and including its trailer, if it has one.

bool starts_archive(std::string_view data);

// Takes the archive off the front of `data`. Like the kernel, it does not insist on a trailer.
Archive take_archive(std::string_view& data);

void append_archive(const Archive& archive, std::string& output);

}  // namespace simi::initramfs
