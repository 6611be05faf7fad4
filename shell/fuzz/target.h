// What the fuzz targets share. None of them executes a command or touches a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace simi::fuzz {

// libFuzzer saves the input when the process aborts.
inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "not true of this input: %s\n", property);
  std::abort();
}

inline std::string_view as_text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace simi::fuzz
