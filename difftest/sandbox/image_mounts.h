// An image as the root of an enclosure. /tree is then an overlay of three folders, so a run copies nothing:
//   /changes  what the run writes
//   /layer    what the lab and the case add
//   /image    the unpacked image, read-only
#pragma once

#include <array>
#include <string>
#include <vector>

#include "difftest/sandbox/job.h"
#include "observer/fd.h"

namespace simi::difftest {

// They are pseudo-terminals, numbered in this order, since a regular file would lose its text to each `>`.
inline constexpr std::array kTerminalNames = {"console", "kmsg"};

// Reading one gives an end of file.
struct Terminal {
  std::string path;  // The name in the tree for what is written to it.
  observer::Fd master;
  observer::Fd slave;  // Held, so that the terminal outlives those who open it.
};

// The machine's root must be at /host.
void mount_image(const World& world);
std::vector<Terminal> open_terminals();

// What the run has added, changed and removed.
Tree read_image_changes(const World& world);

}  // namespace simi::difftest
