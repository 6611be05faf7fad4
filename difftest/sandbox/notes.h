// What a run tells the lab beside its results: the starts of its shell, and the lines that simi ran.
// These functions are for the process that holds an enclosure.
#pragma once

#include <string>

#include "difftest/sandbox/observation.h"

namespace simi::difftest {

void mount_notes(const std::string& target);

// Nothing may be running. Throws if more lines ran than can be counted.
void read_notes(Observation& seen);

}  // namespace simi::difftest
