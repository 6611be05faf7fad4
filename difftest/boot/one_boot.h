// Boots one image once, under the observer.
#pragma once

#include <chrono>
#include <string>

#include "difftest/boot/console.h"
#include "difftest/boot/guest_report.h"
#include "difftest/boot/machine.h"

namespace simi::difftest {

struct BootRules {
  Dialogue dialogue;
  // On the host's clock and on the guest's, which leaps ahead while the guest is idle.
  std::chrono::milliseconds timeout = std::chrono::minutes(5);
};

struct BootPlan {
  Which which = Which::kOld;
  unsigned variation = 0;  // From 1 on, process ids, times and random values are other ones.
  bool records = false;
};

struct Boot {
  BootEnd end = BootEnd::kTimeout;
  std::string cause;  // Of a panic.
  bool has_arrived = false;
  std::string raw_console;
  std::string console;
  std::string side_by_side;  // As in Console.
  GuestReport guest;

  // Such as "a panic (process 1 exited with status 2)".
  [[nodiscard]] std::string ending() const;
};

// Throws if the machine does not get as far as /init, and Interrupted after Ctrl-C. Threads may call it at
// once.
Boot boot(const Machine& machine, const BootRules& rules, BootPlan plan);

}  // namespace simi::difftest
