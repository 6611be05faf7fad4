// What in an image's scripts speaks against the swap.
#pragma once

#include "packaging/initramfs/swap.h"

namespace simi::initramfs {

struct Obstacles {
  std::vector<std::string> messages;  // Each names a file and a line.
  std::size_t unparsed = 0;           // Scripts.
  std::size_t lacking = 0;            // Files that are read with the dot command and use what simi lacks.
};

// What stands behind a test for another shell does not count.
Obstacles obstacles_to(const Swap& swap);

}  // namespace simi::initramfs
