// The seven compressors that the kernel knows, with the settings that it can decode.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace simi::initramfs {

struct Compressor {
  std::string_view name;
  std::string_view magic;
  // Appends to `plain`, up to `room` bytes in all. Another part of the image may follow the stream, so it is
  // taken off the front of `data`.
  void (*decode)(std::string_view& data, std::string& plain, std::uint64_t room);
  // `original` is the stream that the new one replaces.
  std::string (*encode)(std::string_view plain, std::string_view original);
};

// Null if no stream begins there.
const Compressor* compressor_at(std::string_view data);

// Four bytes; zero beyond the end.
std::uint32_t number_at(std::string_view data, std::uint64_t offset, std::endian order);

}  // namespace simi::initramfs
