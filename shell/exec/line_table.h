// The file in which `simi --count-lines=FILE` counts the commands that it runs, by script and line.
// Any number of shells map it at once, and change it with atomic operations. It starts as zeros.
// Numbers are in the processor's byte order, and in words of 32 bits: some processors change no more at once.
#pragma once

#include <cstdint>

namespace simi {

struct LineTable {
  static constexpr uint32_t kVersion = 1;
  static constexpr uint32_t kSlots = 1 << 17;

  struct Slot {
    uint32_t line;  // Zero if free.
    uint32_t name;  // The offset of the script's path in `names`.
    uint32_t count_low;
    uint32_t count_high;
  };

  uint32_t version;
  uint32_t overflowed;  // Not zero if something found no room.
  uint32_t names_used;
  uint32_t unused;
  Slot slots[kSlots];   // A hash table with open addressing.
  char names[1 << 19];  // Absolute paths, each after a NUL.
};

}  // namespace simi
