// The file in which `simi --count-lines=FILE` counts the commands that it runs, by script and line.
// Any number of shells map it at once, and change it with atomic operations. It starts as zeros.
#pragma once

#include <cstdint>

namespace simi {

struct LineTable {
  static constexpr uint32_t kVersion = 1;
  static constexpr uint32_t kSlots = 1 << 17;

  struct Slot {
    uint64_t key;  // The offset of the script's path in `names`, times 2^32, plus the line. Zero if free.
    uint64_t count;
  };

  uint32_t version;
  uint32_t overflowed;  // Not zero if something found no room.
  uint64_t names_used;
  Slot slots[kSlots];   // A hash table with open addressing.
  char names[1 << 19];  // Absolute paths, each after a NUL.
};

}  // namespace simi
