#include "difftest/boot/guest/traps.h"

namespace simi::difftest::guest {
namespace {

// A program for the kernel's filter.
class Filter {
 public:
  Filter() {
    constexpr uint32_t kOwnProcessor = by_processor(0xC000003E, 0xC00000B7, 0x40000028);
    add({kLoad, 0, 0, kProcessor});
    add({kIfEqual, 1, 0, kOwnProcessor});
    add({kReturn, 0, 0, kAllow});
  }

  // Where the bits of `mask` in one argument are `value`; by default, always.
  void trap(Call number, uint32_t argument = 0, uint32_t mask = 0, uint32_t value = 0) {
    add({kLoad, 0, 0, kNumber});
    add({kIfEqual, 0, 4, static_cast<uint32_t>(number)});
    add({kLoad, 0, 0, kArguments + 8 * argument});
    add({kAnd, 0, 0, mask});
    add({kIfEqual, 0, 1, value});
    add({kReturn, 0, 0, kNotify});
  }

  long install() {
    // The second flag keeps a signal from breaking the wait. Linux has it from 5.19 on.
    constexpr long kSetFilter = 1, kNewListener = 1 << 3, kWaitUnbroken = 1 << 5;
    add({kReturn, 0, 0, kAllow});
    const struct {
      uint16_t count;
      const Step* steps;
    } program{count_, steps_};
    const long listener = call(Call::kSeccomp, kSetFilter, kNewListener | kWaitUnbroken, &program);
    return listener >= 0 ? listener : call(Call::kSeccomp, kSetFilter, kNewListener, &program);
  }

 private:
  struct Step {
    uint16_t code;
    uint8_t skip_if_so, skip_if_not;
    uint32_t value;
  };
  static constexpr uint16_t kLoad = 0x20, kIfEqual = 0x15, kAnd = 0x54, kReturn = 0x06;
  static constexpr uint32_t kNumber = 0, kProcessor = 4, kArguments = 16;
  static constexpr uint32_t kAllow = 0x7fff0000, kNotify = 0x7fc00000;

  void add(Step step) { steps_[count_++] = step; }

  Step steps_[80];
  uint16_t count_ = 0;
};

void respond(uint64_t id, long result, uint32_t flags) {
  constexpr unsigned long kSend = 0xc0182101;
  const struct {
    uint64_t id;
    int64_t result;
    int32_t error;
    uint32_t flags;
  } response{id, result, 0, flags};
  call(Call::kIoctl, mailbox->listener, kSend, &response);
}

}  // namespace

long set_traps() {
  Filter filter;
  filter.trap(Call::kExecve);
  filter.trap(Call::kExitGroup);
  filter.trap(Call::kReboot);
  filter.trap(Call::kUmount);
  filter.trap(Call::kKill, 1, ~0U, kSigkill);
  filter.trap(Call::kKill, 1, ~0U, kSigstop);
  if (mailbox->variation > 0) {
    filter.trap(Call::kWrite);
    filter.trap(Call::kWritev);
  }
  if (mailbox->records != 0) {
    constexpr uint32_t kAsTheRecorder = kWriteOnly | kAppend | kNoBlock | kNoTerminal;
    filter.trap(Call::kOpenat, 2, kAsTheRecorder, kAsTheRecorder);
    if (Call::kOpen != Call::kOpenat) filter.trap(Call::kOpen, 1, kAsTheRecorder, kAsTheRecorder);
  }
  const long listener = filter.install();
  if (listener < 0) give_up("the kernel lacks CONFIG_SECCOMP_FILTER");
  return listener;
}

bool Trap::receive() {
  constexpr unsigned long kReceive = 0xc0502100;
  *this = {};
  return call(Call::kIoctl, mailbox->listener, kReceive, this) == 0;
}

void Trap::let_through() const { respond(id, 0, 1); }

void Trap::succeed(long result) const { respond(id, result, 0); }

void Trap::give_descriptor(long fd) const {
  constexpr long kAddDescriptor = 0x40182103;
  const struct {
    uint64_t id;
    uint32_t flags, source, wanted, new_flags;
  } request{id, 0, static_cast<uint32_t>(fd), 0, 0};
  const long given = call(Call::kIoctl, mailbox->listener, kAddDescriptor, &request);
  given >= 0 ? succeed(given) : let_through();
}

}  // namespace simi::difftest::guest
