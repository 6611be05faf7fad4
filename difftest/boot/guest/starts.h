// Which programs the boot starts. A process is traced for the moment of its exec, so what is reported is the
// program that the kernel chose, whatever links, #! lines and applets led to it. That is also the moment to
// turn the flight recorder on, whatever the init system has left of the environment.
#pragma once

#include "difftest/boot/guest/system.h"

namespace simi::difftest::guest {

void follow_exec(uint32_t pid);
// Reports those that have happened, and lets their processes go.
void note_starts();

// Whether this is the name by which simi opens the record.
bool is_record(Text path);
// It is in memory, so that it needs no file system of the boot's.
long record_file();
// With the scripts that it names.
void report_record();

}  // namespace simi::difftest::guest
