// The few system calls at which a process of the boot stops until the watcher has looked
// (seccomp_unotify(2)).
#pragma once

#include "difftest/boot/guest/system.h"

namespace simi::difftest::guest {

// For this process and all that it starts. Returns the descriptor on which they arrive.
long set_traps();

// The kernel's struct seccomp_notif.
struct Trap {
  uint64_t id;
  uint32_t pid;
  uint32_t flags;
  int32_t number;
  uint32_t processor;
  uint64_t address;
  uint64_t arguments[6];

  // False if the caller has gone.
  bool receive();
  [[nodiscard]] Call called() const { return static_cast<Call>(number); }

  // One of these lets the caller go on.
  void let_through() const;
  void succeed(long result) const;
  void give_descriptor(long fd) const;
};

}  // namespace simi::difftest::guest
