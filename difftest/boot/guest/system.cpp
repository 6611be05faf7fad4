#include "difftest/boot/guest/system.h"

// What a compiler takes for granted.
extern "C" {

void* memset(void* target, int byte, size_t size) {
  for (volatile char* at = static_cast<char*>(target); size > 0; --size) *at++ = byte;
  return target;
}

void* memcpy(void* target, const void* source, size_t size) {
  const char* from = static_cast<const char*>(source);
  for (volatile char* at = static_cast<char*>(target); size > 0; --size) *at++ = *from++;
  return target;
}

[[gnu::used]] void enter(char** stack) {
  simi::difftest::guest::begin(stack + 1, stack + 2 + reinterpret_cast<size_t>(stack[0]));
}
}

#if defined(__x86_64__)
asm(".text\n.globl _start\n_start: mov %rsp, %rdi\ncall enter");
#elif defined(__aarch64__)
asm(".text\n.globl _start\n_start: mov x0, sp\nbl enter");
#else
asm(".text\n.globl _start\n_start: mov r0, sp\nbl enter");
#endif

namespace simi::difftest::guest {
namespace {

struct Timespec {
  long seconds;
  long nanoseconds;
};

Timespec time_of(Clock clock) {
  Timespec time{};
  call(Call::kClockGettime, clock, &time);
  return time;
}

}  // namespace

long raw_call(Call number, long a, long b, long c, long d, long e, long f) {
#if defined(__x86_64__)
  register long r10 asm("r10") = d, r8 asm("r8") = e, r9 asm("r9") = f;
  long result = static_cast<long>(number);
  asm volatile("syscall"
               : "+a"(result)
               : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return result;
#elif defined(__aarch64__)
  register long x8 asm("x8") = static_cast<long>(number), x0 asm("x0") = a, x1 asm("x1") = b;
  register long x2 asm("x2") = c, x3 asm("x3") = d, x4 asm("x4") = e, x5 asm("x5") = f;
  asm volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
  return x0;
#else
  register long r7 asm("r7") = static_cast<long>(number), r0 asm("r0") = a, r1 asm("r1") = b;
  register long r2 asm("r2") = c, r3 asm("r3") = d, r4 asm("r4") = e, r5 asm("r5") = f;
  asm volatile("svc 0" : "+r"(r0) : "r"(r7), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5) : "memory");
  return r0;
#endif
}

Text::Text(const char* string) : data(string) {
  while (data[size] != '\0') ++size;
}

Text Text::from(size_t offset) const { return offset < size ? Text(data + offset, size - offset) : Text(); }

bool Text::starts_with(Text piece) const {
  for (size_t at = 0; at < piece.size; ++at) {
    if (at == size || data[at] != piece.data[at]) return false;
  }
  return true;
}

bool Text::ends_with(Text piece) const {
  return size >= piece.size && from(size - piece.size).starts_with(piece);
}

size_t Text::find(Text piece) const {
  size_t at = 0;
  while (at < size && (data[at] != piece.data[0] || !from(at).starts_with(piece))) ++at;
  return at;
}

Text Text::after_last(char mark) const {
  size_t at = size;
  while (at > 0 && data[at - 1] != mark) --at;
  return from(at);
}

Text Text::take_until(char mark) {
  const Text first(data, find({&mark, 1}));
  *this = from(first.size + 1);
  return first;
}

uint32_t Text::number() const {
  uint32_t value = 0;
  for (size_t at = 0; at < size && data[at] >= '0' && data[at] <= '9'; ++at)
    value = value * 10 + (data[at] - '0');
  return value;
}

// FNV-1a.
uint64_t Text::hash(uint64_t so_far) const {
  for (size_t at = 0; at < size; ++at) so_far = (so_far ^ static_cast<uint8_t>(data[at])) * 0x100000001B3U;
  return so_far;
}

Path& Path::operator<<(Text piece) {
  for (size_t at = 0; at < piece.size && size_ + 1 < sizeof bytes_; ++at) bytes_[size_++] = piece.data[at];
  cut(size_);
  return *this;
}

Path& Path::operator<<(uint32_t number) {
  if (number >= 10) *this << number / 10;
  return *this << Text(&"0123456789"[number % 10], 1);
}

Text Fd::read(char* buffer, size_t size) const {
  size_t done = 0;
  for (long count = 0; done < size && (count = call(Call::kRead, number_, buffer + done, size - done)) > 0;)
    done += count;
  return {buffer, done};
}

const char* Listing::next() {
  constexpr int kLengthOffset = 16, kNameOffset = 19;
  for (;;) {
    if (at_ == end_) at_ = 0, end_ = call(Call::kGetdents, folder_, buffer_, sizeof buffer_);
    if (end_ <= 0) return nullptr;
    const char* name = buffer_ + at_ + kNameOffset;
    at_ += static_cast<uint8_t>(buffer_[at_ + kLengthOffset]) | buffer_[at_ + kLengthOffset + 1] << 8;
    if (!Text("..").starts_with(name)) return name;
  }
}

long Status::read(long folder, const char* path, long flags) {
  static_assert(sizeof(Status) == 256);
  constexpr long kEmptyPath = 0x1000, kNoAutomount = 0x800, kBasicFields = 0x7ff;
  return call(Call::kStatx, folder, path, flags | kEmptyPath | kNoAutomount, kBasicFields, this);
}

uint64_t microseconds(Clock clock) {
  const Timespec time = time_of(clock);
  return time.seconds * kSecond + static_cast<uint32_t>(time.nanoseconds) / 1000;
}

int64_t seconds(Clock clock) { return time_of(clock).seconds; }

void sleep(uint32_t milliseconds) {
  const Timespec time{static_cast<long>(milliseconds / 1000),
                      static_cast<long>(milliseconds % 1000 * 1000000)};
  call(Call::kNanosleep, &time);
}

Text map(long fd, size_t size, bool is_writable) {
  constexpr long kRead = 1, kWrite = 2, kShared = 1;
  const long address = call(Call::kMmap, 0, size, is_writable ? kRead | kWrite : kRead, kShared, fd);
  if (address < 0 && address > -4096) return {};
  return {reinterpret_cast<const char*>(address), size};  // NOLINT(performance-no-int-to-ptr)
}

long mount_privately(const char* type) {
  constexpr long kMake = 6, kOwnCloseOnExec = 1;
  const Fd context(call(Call::kFsopen, type, kOwnCloseOnExec));
  call(Call::kFsconfig, context.get(), kMake);
  return call(Call::kFsmount, context.get(), kOwnCloseOnExec);
}

Path proc_path(uint32_t pid, Text name) {
  Path path;
  path << pid << "/" << name;
  return path;
}

// Byte by byte, since the memory behind it may not be there.
Path path_in(uint32_t pid, uint64_t address) {
  Path path;
  char letter = 0;
  const long ours[] = {reinterpret_cast<long>(&letter), 1};
  long theirs[] = {static_cast<long>(address), 1};
  for (; call(Call::kProcessVmReadv, pid, ours, 1, theirs, 1, 0) == 1 && letter != '\0'; ++theirs[0])
    path << Text(&letter, 1);
  return path;
}

uint32_t kernel_count(Text word) {
  static char buffer[16384];
  return Fd(proc, "stat").read(buffer).after(word).from(1).number();
}

// Sleeping would let the guest's clock leap ahead, by an amount that depends on the host.
void await_answer() {
  mailbox->asked = mailbox->asked + 1;
  while (mailbox->answered != mailbox->asked) call(Call::kSchedYield);
}

void give_up(Text reason) {
  Path line;
  line << "\n" << kComplaint << reason << "\n";
  call(Call::kWrite, 2, line.string(), line.text().size);
  for (;;) sleep(1000);
}

}  // namespace simi::difftest::guest
