// The memory that the lab shares with its helper in the guest. qemu shows it as a PCI device that needs no
// driver, so it works with any image, and it outlasts a panic.
#pragma once

#include <stdint.h>

namespace simi::difftest::guest {

inline constexpr uint32_t kMailboxBytes = 128 << 20;
inline constexpr char kHelperPath[] = "/.simi-difftest";
// What the helper cannot send, it writes on the console after these words.
inline constexpr char kComplaint[] = "simi-difftest's helper: ";
// In a varied boot it writes this on the console in front of what a process prints while another is at work.
inline constexpr char kSideBySide = '\x1e';

// In the name of a file, this follows the place of a file system that is no longer mounted at the end.
inline constexpr char kUnmounted[] = " (unmounted)";

enum class Order : uint32_t {
  kGoOn,
  kStopAtRest,  // The line that was waited for has come.
  kLinger,      // The same, but what was started in the background gets a few seconds to settle.
  kStopNow,
};

struct Mailbox {
  // From the lab, before the boot.
  char attempt[64];
  char init[256];      // What rdinit= names, if anything.
  uint32_t variation;  // From 1 on, process ids, the uptime and random values are other ones.
  uint32_t records;    // Whether every simi is to run with the flight recorder.
  uint32_t has_disk;
  uint32_t limit_ms;  // On the guest's clock, from /init.

  // From the lab, at any time.
  Order order;
  uint32_t answered;  // It sets this to `asked` when it has read all of the console, and given its order.

  // From the helper.
  uint32_t asked;
  uint32_t sent;  // How many bytes of whole frames follow this structure.

  // Between the helper's processes. Times are microseconds.
  uint32_t listener;   // The descriptor on which trapped system calls arrive.
  uint64_t began;      // When /init was started.
  uint64_t rested;     // When the machine first came to rest after an order to stop.
  uint64_t disk_wait;  // How long only the host's disk has kept it waiting.
};

}  // namespace simi::difftest::guest
