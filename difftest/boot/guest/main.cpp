// The helper's start, as process 1. It makes this boot differ from the others in what does not matter, leaves
// a watcher behind, and becomes the image's init, which is thus process 1 as on any machine.
#include "difftest/boot/guest/report.h"
#include "difftest/boot/guest/traps.h"
#include "difftest/boot/guest/watcher.h"

namespace simi::difftest::guest {
namespace {

void open_mailbox() {
  const Fd system(mount_privately("sysfs"));
  if (!system) give_up("the kernel is older than Linux 5.9, or lacks CONFIG_SYSFS");
  const Fd devices(system.get(), "bus/pci/devices");
  Listing listing(devices.get());
  while (const char* name = listing.next()) {
    const Fd device(devices.get(), name);
    char buffer[128];
    if (!Fd(device.get(), "modalias").read(buffer).starts_with("pci:v00001AF4d00001110")) continue;
    call(Call::kWrite, Fd(device.get(), "enable", kWriteOnly).get(), "1", 1);
    const Text memory = map(Fd(device.get(), "resource2", kReadWrite).get(), kMailboxBytes, true);
    if (memory.size == 0) break;
    mailbox = reinterpret_cast<Mailbox*>(const_cast<char*>(memory.data));
    return;
  }
  give_up("the kernel finds no PCI device; it needs CONFIG_PCI, and on ARM CONFIG_PCI_HOST_GENERIC");
}

// A boot whose instructions are counted has no chance in it, and would wait long for some.
void seed_random_values() {
  constexpr long kCharacterDevice = 0020600, kUrandom = 1 << 8 | 9, kAddEntropy = 0x40085203,
                 kReseed = 0x5207;
  constexpr uint32_t kBytes = 64;
  const uint32_t entropy[2 + kBytes / 4] = {8 * kBytes, kBytes, mailbox->variation};
  call(Call::kMknodat, kHere, kHelperPath, kCharacterDevice, kUrandom);
  const Fd random(kHere, kHelperPath);
  call(Call::kUnlinkat, kHere, kHelperPath);
  call(Call::kIoctl, random.get(), kAddEntropy, entropy);
  call(Call::kIoctl, random.get(), kReseed);
}

// Two images never take the same room. The file has no name, and lasts as long as the watcher.
void take_up_memory() {
  static char zeros[1 << 16];
  const long file = call(Call::kOpenat, kHere, kHelperPath, kWriteOnly | kCreate | kCloseOnExec);
  call(Call::kUnlinkat, kHere, kHelperPath);
  for (uint32_t piece = 0; piece < 50 * (mailbox->variation % 16); ++piece)
    call(Call::kWrite, file, zeros, sizeof zeros);
}

void vary() {
  constexpr long kLikeVfork = 0x4000 | kSigchld;
  seed_random_values();
  take_up_memory();
  for (uint32_t used = 0; used < 37 * mailbox->variation; ++used) {
    const long child = call(Call::kClone, kLikeVfork);
    if (child == 0) call(Call::kExitGroup);
    call(Call::kWait4, child);
  }
  // Every boot waits a little: the image's own files are then older than any that it changes.
  sleep(3000 + 61'370 * mailbox->variation);
}

bool exists(const char* path) { return Status().read(kHere, path, Status::kOfLink) == 0; }

void choose_init(Path& init) {
  for (const volatile char* letter = mailbox->init; *letter != '\0'; ++letter) {
    const char copy = *letter;
    init << Text(&copy, 1);
  }
  if (exists(init.string()) && init.text().size > 0) return;
  init.cut(0);
  if (exists("/init")) {
    init << "/init";
    return;
  }
  // It is a real root, for which a kernel would have done this.
  call(Call::kMount, "devtmpfs", "/dev", "devtmpfs");
  init << "/sbin/init";
}

}  // namespace

void begin(char** arguments, char** environment) {
  call(Call::kUnlinkat, kHere, kHelperPath);
  open_mailbox();
  proc = mount_privately("proc");
  if (proc < 0) give_up("the kernel lacks CONFIG_PROC_FS");
  Path init;
  choose_init(init);
  vary();

  char buffer[1024];
  begin_frame("capture");
  add_entry("consoles", Fd(proc, "consoles").read(buffer));
  add_entry("init", init.text(), exists(init.string()));
  send_frame();
  await_answer();

  // The descriptors are shared until the exec. With no signal for its end, init's wait() does not see it.
  constexpr long kShareFiles = 0x400;
  arguments[0][0] = '@';  // systemd spares a process that is named so.
  if (call(Call::kClone, kShareFiles) == 0) watch();
  mailbox->listener = set_traps();
  arguments[0] = const_cast<char*>(init.string());
  const long error = call(Call::kExecve, init.string(), arguments, environment);
  give_up(
      (Path() << init.text() << " cannot be run; the kernel gives error " << static_cast<uint32_t>(-error))
          .text());
}

}  // namespace simi::difftest::guest
