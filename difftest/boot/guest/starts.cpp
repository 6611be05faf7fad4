#include "difftest/boot/guest/starts.h"

#include "difftest/boot/guest/files.h"
#include "difftest/boot/guest/report.h"

namespace simi::difftest::guest {
namespace {

constexpr char kSetting[32] = "SIMI_TRACE=/.simi-record";
constexpr long kPeek = 2, kPoke = 5, kDetach = 17, kGetRegisters = 0x4204, kSetRegisters = 0x4205;
constexpr long kSeize = 0x4206, kAtExec = 0x10, kExecEvent = 4;

struct Span {
  void* start;
  size_t size;
};

long record = -1;
uint64_t record_before_switch;  // How much of it was written under the first root.

bool may_be_shell(Text command) {
  const Text name = command.take_until('\0').after_last('/');
  return name.ends_with("sh") || name.ends_with("sh93") || name.has("simi") || name.has("busybox");
}

bool is_simi(uint32_t pid) {
  static NumberSet<256> simis;
  static NumberSet<256> known;
  const Fd program(proc, proc_path(pid, "exe").string());
  Status status;
  if (status.read(program.get(), "") < 0) return false;
  // A file may take the place of one that was removed.
  const uint64_t identity = status.identity() + (status.size << 32);
  if (known.add(identity)) {
    const Text bytes = map(program.get(), status.size);
    if (bytes.has("SIMI_SHORTCUTS") && bytes.has("simi ")) simis.add(identity);
    call(Call::kMunmap, bytes.data, bytes.size);
  }
  return simis.has(identity);
}

// A new program's stack begins with its arguments, its environment and the kernel's further words. All that
// is moved down, to make room for one more variable and its text.
void turn_recorder_on(uint32_t pid) {
  constexpr long kWord = sizeof(long), kGeneralRegisters = 1, kStackPointer = by_processor(19, 31, 13);
  constexpr long kRoom = 16 + sizeof kSetting;
  long registers[64];
  Span span{registers, sizeof registers};
  if (call(Call::kPtrace, kGetRegisters, pid, kGeneralRegisters, &span) < 0) return;
  long from = registers[kStackPointer];
  long to = registers[kStackPointer] -= kRoom;
  const auto take = [&] {
    long word = 0;
    call(Call::kPtrace, kPeek, pid, (from += kWord) - kWord, &word);
    return word;
  };
  const auto put = [&](long word) {
    call(Call::kPtrace, kPoke, pid, (to += kWord) - kWord, word);
    return word;
  };
  for (long count = put(take()) + 1; count > 0; --count) put(take());
  for (long word = take(); word != 0; word = take()) put(word);
  const long place = to;
  put(0), put(0);
  for (long key = 1; key != 0; put(take())) key = put(take());
  call(Call::kPtrace, kPoke, pid, place, to);
  long text[sizeof kSetting / kWord];
  __builtin_memcpy(text, kSetting, sizeof kSetting);
  for (const long word : text) put(word);
  call(Call::kPtrace, kSetRegisters, pid, kGeneralRegisters, &span);
}

void note_start(uint32_t pid) {
  static bool has_let_console_go;
  if (!has_let_console_go) {
    for (long fd = 0; fd < 3; ++fd) call(Call::kClose, fd);
    has_let_console_go = true;
  }
  if (Status status; pid == 1 && note_root() && record_before_switch == 0 && status.read(record, "") == 0)
    record_before_switch = status.size;
  char buffer[1024];
  const Text command = Fd(proc, proc_path(pid, "cmdline").string()).read(buffer);
  if (!may_be_shell(command)) return;
  char program[256];
  const long length = call(Call::kReadlinkat, proc, proc_path(pid, "exe").string(), program, sizeof program);
  const bool runs_simi = is_simi(pid);
  add_entry("start", Text(program, length > 0 ? length : 0), command, runs_simi);
  if (runs_simi && mailbox->records != 0) turn_recorder_on(pid);
}

void unescape(Text word, Path& path) {
  const auto digit = [](char letter) { return letter <= '9' ? letter - '0' : (letter | 0x20) - 'a' + 10; };
  for (size_t at = 0; at < word.size; ++at) {
    char byte = word.data[at];
    if (byte == '%' && at + 2 < word.size)
      byte = digit(word.data[at + 1]) << 4 | digit(word.data[at + 2]), at += 2;
    path << Text(&byte, 1);
  }
}

}  // namespace

void follow_exec(uint32_t pid) { call(Call::kPtrace, kSeize, pid, 0, kAtExec); }

void note_starts() {
  constexpr long kAnyAtOnce = 0x40000001;
  int status = 0;
  for (long pid = 0; (pid = call(Call::kWait4, -1, &status, kAnyAtOnce)) > 0;) {
    // After an exec that failed, a process stays traced until its next signal, which it must still get.
    const int event = status >> 16;
    if (event == kExecEvent) note_start(pid);
    call(Call::kPtrace, kDetach, pid, 0, event == 0 ? status >> 8 : 0);
  }
}

bool is_record(Text path) { return path.size > 0 && Text(kSetting).after("=").hash() == path.hash(); }

long record_file() {
  constexpr long kSetFlags = 4;
  if (record < 0) call(Call::kFcntl, record = call(Call::kMemfdCreate, "record"), kSetFlags, kAppend);
  return record;
}

void report_record() {
  Status status;
  if (record < 0 || status.read(record, "") < 0) return;
  Text text = map(record, status.size);
  add_entry("record", text, record_before_switch);
  while (text.size > 0) {
    // @simi1 PID SEQ F ID CALLER LINE NAME FILE *SUM
    Text line = text.take_until('\n').after(" ").after(" ").after(" ");
    if (!line.starts_with("F ")) continue;
    for (int word = 0; word < 5; ++word) line = line.after(" ");
    Path path;
    unescape(line.take_until(' '), path);
    report_script(path.text());
  }
}

}  // namespace simi::difftest::guest
