#include "difftest/boot/guest/processes.h"

#include "difftest/boot/guest/report.h"

namespace simi::difftest::guest {
namespace {

uint32_t watcher;
uint32_t rest_detector;
NumberSet<4096> written_side_by_side;

// Those of the boot: not the helper's, and not the kernel's threads, which run no program.
void for_each_process(const auto& visit) {
  const Fd folder(proc, ".");
  Listing listing(folder.get());
  while (const char* name = listing.next()) {
    const uint32_t pid = Text(name).number();
    char letter = 0;
    if ((pid == 1 || pid > rest_detector) &&
        call(Call::kReadlinkat, proc, proc_path(pid, "exe").string(), &letter, 1) > 0)
      visit(pid);
  }
}

// Not if it waits for a child, for input or for a signal: that has to come from another process.
bool is_at_work(uint32_t pid) {
  char buffer[16];
  const Text state = Fd(proc, proc_path(pid, "syscall").string()).read(buffer);
  if (state.starts_with("running") || state.starts_with("-1")) return true;
  constexpr Call kGoingOn[] = {Call::kNanosleep, Call::kClockNanosleep, Call::kClockNanosleep64, Call::kWrite,
                               Call::kWritev,    Call::kExecve,         Call::kExitGroup};
  for (const Call number : kGoingOn) {
    if (state.number() == static_cast<uint32_t>(number)) return true;
  }
  return false;
}

bool is_another_at_work(uint32_t writer) {
  bool is_found = false;
  for_each_process([&](uint32_t pid) { is_found = is_found || (pid != writer && is_at_work(pid)); });
  return is_found;
}

bool is_console(const Status& file) {
  constexpr uint32_t kSerial = 4, kConsole = 5, kArmSerial = 204;
  const uint32_t major = file.own_major;
  return file.is_character_device() &&
         (major == kConsole ? file.own_minor < 2
                            : (major == kSerial || major == kArmSerial) && file.own_minor == 64);
}

}  // namespace

void note_helper(uint32_t watcher_pid, uint32_t rest_detector_pid) {
  watcher = watcher_pid;
  rest_detector = rest_detector_pid;
}

bool kill_but_spare_helper(uint32_t caller, int32_t target, int32_t signal) {
  if (target != -1)
    return target == static_cast<int32_t>(watcher) || target == static_cast<int32_t>(rest_detector);
  for_each_process([&](uint32_t pid) {
    if (pid != 1 && pid != caller) call(Call::kKill, pid, signal);
  });
  return true;
}

void note_write(uint32_t writer, uint32_t fd) {
  Path path = proc_path(writer, "fd/");
  path << fd;
  Status file;
  if (file.read(proc, path.string()) < 0) return;
  if (!is_console(file) && (!file.is_regular() || written_side_by_side.has(file.identity()))) return;
  if (!is_another_at_work(writer)) return;
  sleep(2);  // For a parent that has not yet got as far as its wait.
  if (!is_another_at_work(writer)) return;
  if (file.is_regular()) {
    written_side_by_side.add(file.identity());
  } else {
    call(Call::kWrite, Fd(proc, path.string(), kWriteOnly | kNoTerminal | kNoBlock).get(), &kSideBySide, 1);
  }
}

bool was_written_side_by_side(const Status& file) { return written_side_by_side.has(file.identity()); }

void report_and_stop_processes() {
  for_each_process([](uint32_t pid) {
    char command[256];
    char wait[64];
    add_entry("process", pid, Fd(proc, proc_path(pid, "cmdline").string()).read(command),
              Fd(proc, proc_path(pid, "wchan").string()).read(wait));
  });
  for_each_process([](uint32_t pid) { call(Call::kKill, pid, kSigstop); });
}

}  // namespace simi::difftest::guest
