#include "difftest/boot/guest/rest.h"

namespace simi::difftest::guest {
namespace {

// Even the lowest priority gets a turn now and then.
bool is_another_running() {
  char buffer[64];
  const Text load = Fd(proc, "loadavg").read(buffer);
  return Text(load.data, load.find("/")).after_last(' ').number() > 1;
}

// It changes with each byte that a serial port sends or gets.
uint64_t serial_state() {
  char buffer[256];
  return Fd(proc, by_processor(0, 1, 1) != 0 ? "tty/driver/ttyAMA" : "tty/driver/serial").read(buffer).hash();
}

[[noreturn]] void detect_rest(long watcher) {
  constexpr long kOnlyWhenIdle = 5;
  const int priority = 0;
  call(Call::kSchedSetscheduler, 0, kOnlyWhenIdle, &priority);
  for (long fd = 0; fd < 3; ++fd) call(Call::kClose, fd);
  for (uint64_t answered_state = 0;;) {
    const uint64_t work_before = microseconds(Clock::kOwnWork);
    if (mailbox->began == 0) {
      sleep(1);
    } else if (is_another_running()) {
      call(Call::kSchedYield);
    } else if (mailbox->has_disk != 0 && kernel_count("\nprocs_blocked") > 0) {
      mailbox->disk_wait = mailbox->disk_wait + (microseconds(Clock::kOwnWork) - work_before);
    } else {
      const uint64_t now = microseconds();
      if (const uint64_t state = serial_state(); state != answered_state) {
        answered_state = state;
        await_answer();
      }
      if (mailbox->order != Order::kGoOn && mailbox->rested == 0) {
        mailbox->rested = now;
        call(Call::kKill, watcher, kSigchld);
      }
      // A five-hundredth of the time so far, which is how exact the boot's time will be.
      sleep(mailbox->rested != 0 ? 20 : 1 + static_cast<uint32_t>((now - mailbox->began) >> 19));
    }
  }
}

}  // namespace

uint32_t start_rest_detector() {
  const long watcher = call(Call::kGetpid);
  const long child = call(Call::kClone, kSigchld);
  if (child == 0) detect_rest(watcher);
  return child;
}

}  // namespace simi::difftest::guest
