// The one error that simi-initramfs reports to its user, and the limits past which it does.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>

namespace simi::initramfs {

inline constexpr std::uint64_t kLargestImage = 4ULL << 30;  // Unpacked. An archive is held in memory.
inline constexpr std::size_t kMostFiles = 1'000'000;

// A reason why no new image is written.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Refusal(fmt::format(format, std::forward<Arguments>(arguments)...));
}

[[noreturn]] inline void refuse_as_too_large() {
  refuse("it unpacks to more than {} GiB or 1,000,000 files", kLargestImage >> 30);
}

}  // namespace simi::initramfs
