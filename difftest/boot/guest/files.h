// What the boot did to files: all that process 1 can reach, on any file system that stores them.
#pragma once

#include "difftest/boot/guest/system.h"

namespace simi::difftest::guest {

// If process 1 has a new root, remembers the names in it, to tell later which were removed, and returns true.
bool note_root();
// A file has changed if its time says so, by any setting that the clock has had.
void note_clock();

// Also the mounts and the kernel's log, and in a recorded boot what may be scripts.
void report_files();
// What is on a file system would otherwise be out of sight at the end, as after any orderly shutdown.
void report_before_unmounting(uint32_t pid, const Path& target);
void report_script(Text path);

}  // namespace simi::difftest::guest
