#include "difftest/boot/one_boot.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "difftest/boot/guest/mailbox.h"
#include "difftest/cases/text.h"
#include "difftest/sandbox/job.h"
#include "observer/child.h"
#include "observer/protocol/frame.h"

namespace simi::difftest {
namespace {

using guest::Order;
using liveness::Clock;
using observer::check;
using namespace std::chrono_literals;

constexpr std::size_t kConsoleLimit = 4 << 20;
constexpr int kMailboxFd = 3;
constexpr const char* kAttempt = "boot";  // Each boot has a mailbox of its own.

class SharedMemory {
 public:
  SharedMemory() : file_(check(memfd_create("mailbox", MFD_CLOEXEC), "memfd_create")) {
    check(ftruncate(file_.get(), guest::kMailboxBytes), "ftruncate");
    memory_ = mmap(nullptr, guest::kMailboxBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
    check(memory_ == MAP_FAILED ? -1 : 0, "mmap");
  }
  SharedMemory(const SharedMemory&) = delete;
  ~SharedMemory() { munmap(memory_, guest::kMailboxBytes); }

  [[nodiscard]] int fd() const { return file_.get(); }
  [[nodiscard]] guest::Mailbox& mailbox() const { return *static_cast<guest::Mailbox*>(memory_); }
  // The guest can write any number there.
  [[nodiscard]] std::string_view frames() const {
    const std::size_t sent = std::atomic_ref(mailbox().sent).load();
    return {reinterpret_cast<const char*>(&mailbox() + 1),
            std::min(sent, guest::kMailboxBytes - sizeof(guest::Mailbox))};
  }

 private:
  observer::Fd file_;
  void* memory_;
};

// Nothing wakes us when the guest writes to its memory.
observer::Fd start_ticking() {
  observer::Fd timer(check(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK), "timerfd_create"));
  const itimerspec every{{0, 2'000'000}, {0, 2'000'000}};
  check(timerfd_settime(timer.get(), 0, &every, nullptr), "timerfd_settime");
  return timer;
}

std::string last_line_of(std::string_view text) {
  text = trim(text);
  return printable(text.substr(text.rfind('\n') + 1));
}

class Session {
 public:
  Session(const Machine& machine, const BootRules& rules, BootPlan plan)
      : machine_(machine), rules_(rules), plan_(plan), console_(rules.dialogue) {
    guest::Mailbox& mailbox = memory_.mailbox();
    std::string_view(kAttempt).copy(mailbox.attempt, sizeof mailbox.attempt - 1);
    machine.init().copy(mailbox.init, sizeof mailbox.init - 1);
    mailbox.variation = plan.variation;
    mailbox.records = plan.records;
    mailbox.has_disk = machine.has_disk();
    mailbox.limit_ms =
        std::min<std::uint64_t>(rules.timeout.count() * Machine::slowness(plan.variation), UINT32_MAX);
  }

  Boot run() {
    qemu_.emplace(observer::Command{.argv = machine_.command(plan_.which, plan_.variation, kMailboxFd),
                                    .fds = {{STDIN_FILENO, keyboard_.read_end.get()},
                                            {STDOUT_FILENO, screen_.child_end()},
                                            {STDERR_FILENO, errors_.child_end()},
                                            {kMailboxFd, memory_.fd()}}});
    screen_.close_child_end();
    errors_.close_child_end();
    // The kernel's start and the collecting of files are not the boot's, and get a time of their own.
    const Clock::duration patience = std::max<Clock::duration>(rules_.timeout, 120s);
    await(patience, [&] { return has_begun_; });
    if (!has_begun_) refuse_start();
    await(rules_.timeout, [&] { return order_ != Order::kGoOn; });
    if (order_ == Order::kGoOn) give(Order::kStopNow);
    await(patience, [] { return false; });
    if (!console_.complaint().empty()) refuse(console_.complaint());
    return conclude();
  }

 private:
  // It also returns when nothing more can come.
  void await(Clock::duration time, const std::function<bool()>& is_done) {
    const liveness::Until until([&] {
      step();
      return is_done() || is_over();
    });
    const liveness::Recovery left_to_caller([](const liveness::Diagnosis&) {});
    if (liveness::Wait(liveness::Timeout(time), until, left_to_caller).woken_by(ticks_.get()).run() ==
        liveness::WaitEnd::kCancelled)
      throw Interrupted();
  }

  [[nodiscard]] bool is_over() const {
    return !seen_.guest.ending.empty() || exit_ || !console_.panic().empty() ||
           !console_.complaint().empty() || screen_.output().truncated() ||
           frames_.state() != observer::ChannelState::kOpen;
  }

  // What the guest did before it asked, sent or ended is on the console by then, so that is read last.
  void step() {
    std::array<char, sizeof(std::uint64_t)> count{};
    std::ignore = observer::read_ready(ticks_, count);
    guest::Mailbox& mailbox = memory_.mailbox();
    exit_ = qemu_->exit();
    const std::uint32_t asked = std::atomic_ref(mailbox.asked).load();
    const std::string_view frames = memory_.frames();
    read_console();
    for (const observer::Message& message :
         frames_.feed(frames.substr(std::min(frames_.bytes(), frames.size())))) {
      if (message.attempt == kAttempt) seen_.guest.add(message.content);
    }
    const bool is_asked = asked != mailbox.answered;
    if (is_asked && !has_begun_) begin();
    // A machine that never comes to rest may still show a prompt.
    if (is_asked || (has_begun_ && Clock::now() > last_output_ + 10s)) type(console_.at_rest());
    if (const std::optional<BootEnd> end = console_.end(); end && order_ == Order::kGoOn)
      give(end == BootEnd::kLine ? Order::kStopAtRest : Order::kLinger);
    std::atomic_ref(mailbox.answered).store(asked);
  }

  void read_console() {
    errors_.pump();
    for (std::size_t before = SIZE_MAX; before != screen_.output().bytes.size();) {
      before = screen_.output().bytes.size();
      screen_.pump();
      const std::string_view fresh = std::string_view(screen_.output().bytes).substr(before);
      console_.add(fresh, plan_.variation > 0);
      if (!fresh.empty()) last_output_ = Clock::now();
    }
  }

  void begin() {
    const GuestReport& guest = seen_.guest;
    if (guest.consoles.find(machine_.board().console) == std::string::npos)
      refuse(fmt::format("the kernel has no serial console {}; it needs {}", machine_.board().console,
                         machine_.board().console == "ttyS0" ? "CONFIG_SERIAL_8250_CONSOLE"
                                                             : "CONFIG_SERIAL_AMBA_PL011_CONSOLE"));
    if (!guest.has_init)
      refuse(fmt::format(
          "the kernel finds no {} in it: it is no cpio archive, or the kernel lacks its compressor",
          guest.init));
    console_.begin();
    has_begun_ = true;
  }

  void type(const std::string& keys) {
    last_output_ = Clock::now();
    if (!keys.empty()) check(write(keyboard_.write_end.get(), keys.data(), keys.size()), "cannot type");
  }

  void give(Order order) { std::atomic_ref(memory_.mailbox().order).store(order_ = order); }

  [[noreturn]] void refuse(const std::string& reason) const {
    throw std::runtime_error(fmt::format("cannot boot {}: {}", machine_.image(plan_.which).title(), reason));
  }

  [[noreturn]] void refuse_start() const {
    if (!console_.complaint().empty()) refuse(console_.complaint());
    if (exit_ && *exit_ != observer::Exit::code(0)) refuse(qemus_failure());
    if (!console_.panic().empty()) refuse("before /init, the console says: " + console_.panic());
    if (trim(screen_.output().bytes).empty())
      refuse(fmt::format(
          "the kernel writes nothing; it has no serial console {}, or does not run on qemu's `{}`",
          machine_.board().console, machine_.board().arguments));
    refuse("the kernel does not get as far as /init; its last line: " + last_line_of(screen_.output().bytes));
  }

  [[nodiscard]] std::string qemus_failure() const {
    return fmt::format("{} ended with {}: {}", machine_.board().qemu, observer::describe(*exit_),
                       last_line_of(errors_.output().bytes));
  }

  [[nodiscard]] BootEnd end() const {
    const std::string& told = seen_.guest.ending;
    if (told == "timeout") return BootEnd::kTimeout;
    if (console_.end()) return *console_.end();
    if (screen_.output().truncated()) return BootEnd::kOverflow;
    if (told == "exit" || !console_.panic().empty()) return BootEnd::kPanic;
    if (told == "power-off" || console_.has_powered_off()) return BootEnd::kPowerOff;
    return told == "reboot" || exit_ ? BootEnd::kReboot : BootEnd::kTimeout;
  }

  Boot conclude() {
    if (exit_ && *exit_ != observer::Exit::code(0)) refuse(qemus_failure());
    seen_.end = end();
    seen_.has_arrived = rules_.dialogue.arrives_at(seen_.end);
    if (seen_.end == BootEnd::kPanic)
      seen_.cause = seen_.guest.ending == "exit"
                        ? fmt::format("process 1 exited with status {}", seen_.guest.exit_status)
                        : console_.panic();
    if (seen_.guest.ending.empty())
      seen_.guest.what_is_missing =
          frames_.state() != observer::ChannelState::kOpen
              ? fmt::format("the helper's frames are damaged ({})", observer::name(frames_.state()))
          : is_over() ? "the machine stopped before the helper in it could report"
                      : "the helper in the machine did not report in time";
    seen_.raw_console = screen_.output().bytes;
    seen_.console = console_.text();
    seen_.side_by_side = console_.side_by_side();
    return std::move(seen_);
  }

  const Machine& machine_;
  const BootRules& rules_;
  BootPlan plan_;
  SharedMemory memory_;
  observer::FrameDecoder frames_{
      {.body_bytes = guest::kMailboxBytes, .channel_bytes = guest::kMailboxBytes, .messages = 2}};
  observer::Pipe keyboard_ = observer::pipe_to_child();
  observer::OutputPipe screen_{kConsoleLimit};
  observer::OutputPipe errors_{observer::kOutputLimit};
  observer::Fd ticks_ = start_ticking();
  std::optional<observer::Child> qemu_;
  std::optional<observer::Exit> exit_;
  Console console_;
  Clock::time_point last_output_;
  bool has_begun_ = false;
  Order order_ = Order::kGoOn;
  Boot seen_;
};

}  // namespace

std::string Boot::ending() const {
  return std::string(name_of(end)) + (cause.empty() ? "" : " (" + cause + ')');
}

Boot boot(const Machine& machine, const BootRules& rules, BootPlan plan) {
  return Session(machine, rules, plan).run();
}

}  // namespace simi::difftest
