// What the watcher does with the boot's processes as a whole.
#pragma once

#include "difftest/boot/guest/system.h"

namespace simi::difftest::guest {

void note_helper(uint32_t watcher, uint32_t rest_detector);

// Carries out a kill(2) that would hit the helper, for all others. False if it would not.
bool kill_but_spare_helper(uint32_t caller, int32_t target, int32_t signal);

// If another process is at work too, the order of what they write is chance. That is marked on the console,
// or noted for the file.
void note_write(uint32_t writer, uint32_t fd);
bool was_written_side_by_side(const Status& file);

void report_and_stop_processes();

}  // namespace simi::difftest::guest
