#include "difftest/boot/guest/watcher.h"

#include "difftest/boot/guest/files.h"
#include "difftest/boot/guest/processes.h"
#include "difftest/boot/guest/report.h"
#include "difftest/boot/guest/rest.h"
#include "difftest/boot/guest/starts.h"
#include "difftest/boot/guest/traps.h"

namespace simi::difftest::guest {
namespace {

// How reboot(2) with this command ends the boot; null if it does not.
const char* ending_by(uint32_t command) {
  switch (command) {
    case 0x4321fedc:
    case 0xcdef0123:
      return "power-off";
    case 0x01234567:
    case 0xa1b2c3d4:
    case 0x45584543:
      return "reboot";
    default:
      return nullptr;
  }
}

class Watcher {
 public:
  [[noreturn]] void run() {
    while (mailbox->listener == 0) sleep(1);
    begin_frame("report");
    note_root();
    processes_before_ = kernel_count("\nprocesses");
    work_before_ = microseconds(Clock::kOwnWork);
    mailbox->began = microseconds();
    for (;;) {
      struct {
        int fd;
        short wanted, ready;
      } events[] = {{static_cast<int>(mailbox->listener), 1, 0}, {static_cast<int>(signals_), 1, 0}};
      long tenth_of_a_second[] = {0, 100'000'000};
      call(Call::kPpoll, events, 2, tenth_of_a_second);
      if (Trap trap; events[0].ready != 0 && trap.receive()) handle(trap);
      if (char buffer[1024]; events[1].ready != 0) {
        call(Call::kRead, signals_, buffer, sizeof buffer);
        note_starts();
      }
      follow_orders();
    }
  }

 private:
  static long open_signals() {
    const uint64_t all = ~uint64_t{0};
    call(Call::kSigprocmask, 0, &all, 0, sizeof all);
    return call(Call::kSignalfd, -1, &all, sizeof all, kCloseOnExec | kNoBlock);
  }

  void handle(const Trap& trap) {
    switch (trap.called()) {
      case Call::kExecve:
        note_clock();
        follow_exec(trap.pid);
        break;
      case Call::kExitGroup:
        if (trap.pid == 1) end("exit", &trap);
        break;
      case Call::kReboot:
        if (const char* ending = ending_by(trap.arguments[2])) end(ending);
        break;
      case Call::kUmount:
        report_before_unmounting(trap.pid, path_in(trap.pid, trap.arguments[0]));
        break;
      case Call::kKill:
        if (kill_but_spare_helper(trap.pid, trap.arguments[0], trap.arguments[1])) return trap.succeed(0);
        break;
      case Call::kWrite:
      case Call::kWritev:
        note_write(trap.pid, trap.arguments[0]);
        break;
      default:
        if (is_record(path_in(trap.pid, trap.arguments[trap.called() == Call::kOpenat ? 1 : 0]).text()))
          return trap.give_descriptor(record_file());
    }
    trap.let_through();
  }

  void follow_orders() {
    const uint64_t now = microseconds();
    const Order order = mailbox->order;
    if (order == Order::kStopNow) end("timeout");
    if (order == Order::kGoOn) {
      if (now - mailbox->began > mailbox->limit_ms * kMillisecond) end("timeout");
      return;
    }
    // If the machine does not come to rest, the figures are those of the moment when the order was seen.
    const bool has_just_rested = mailbox->rested != 0 && !has_rested_;
    if (measured_at_ == 0 || has_just_rested) measure(has_just_rested ? mailbox->rested : now);
    has_rested_ |= has_just_rested;
    if (order == Order::kLinger ? now - measured_at_ > 3 * kSecond
                                : has_rested_ || now - measured_at_ > kSecond)
      end("ordered");
  }

  // The boot's time is without the watcher's own, and without the waits for the host's disk.
  void measure(uint64_t moment) {
    measured_at_ = moment;
    const uint64_t not_the_boots = microseconds(Clock::kOwnWork) - work_before_ + mailbox->disk_wait;
    const uint64_t elapsed = moment - mailbox->began;
    time_ = elapsed > not_the_boots ? elapsed - not_the_boots : 0;
    processes_ = kernel_count("\nprocesses") - processes_before_;
  }

  [[noreturn]] void end(Text how, const Trap* exit = nullptr) {
    if (measured_at_ == 0) measure(microseconds());
    add_entry("end", how, time_, processes_, exit != nullptr ? exit->arguments[0] & 255 : 0);
    report_and_stop_processes();
    report_files();
    report_record();
    sleep(100);  // For the serial port to send what it holds.
    send_frame();
    for (;;) sleep(1000);
  }

  long signals_ = open_signals();
  uint32_t processes_before_ = 0;
  uint64_t work_before_ = 0;
  uint64_t measured_at_ = 0;
  bool has_rested_ = false;
  uint64_t time_ = 0;
  uint32_t processes_ = 0;
};

}  // namespace

void watch() {
  // Nothing else runs while the watcher has work, so the boot goes on from where it was.
  constexpr long kFirstInFirstOut = 1;
  const int priority = 99;
  call(Call::kSetsid);
  Watcher watcher;
  note_helper(call(Call::kGetpid), start_rest_detector());
  call(Call::kSchedSetscheduler, 0, kFirstInFirstOut, &priority);
  watcher.run();
}

}  // namespace simi::difftest::guest
