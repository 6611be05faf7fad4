// Finds the moments when the machine has nothing to do. At such a moment qemu lets the guest's clock leap to
// the next timer, and the lab would be too late with any order. So a process of the lowest priority first
// lets the lab catch up with the console, and keeps the clock from leaping while the host's disk is at work.
#pragma once

#include "difftest/boot/guest/system.h"

namespace simi::difftest::guest {

// Returns its process id. It sets Mailbox::rested and Mailbox::disk_wait, and wakes its parent with a signal.
uint32_t start_rest_detector();

}  // namespace simi::difftest::guest
