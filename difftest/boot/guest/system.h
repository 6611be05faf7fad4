// The helper's whole library: system calls, and a little text. It uses no C library, so that one compiler can
// build it for every processor.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "difftest/boot/guest/mailbox.h"

namespace simi::difftest::guest {

constexpr long by_processor([[maybe_unused]] long x86_64, [[maybe_unused]] long aarch64,
                            [[maybe_unused]] long armv7) {
#if defined(__x86_64__)
  return x86_64;
#elif defined(__aarch64__)
  return aarch64;
#else
  return armv7;
#endif
}

// Where a processor lacks a call, it has the number of one that does the same.
enum class Call : long {
  kClockGettime = by_processor(228, 113, 263),
  kClockNanosleep = by_processor(230, 115, 265),
  kClockNanosleep64 = by_processor(230, 115, 407),
  kClone = by_processor(56, 220, 120),
  kClose = by_processor(3, 57, 6),
  kExecve = by_processor(59, 221, 11),
  kExitGroup = by_processor(231, 94, 248),
  kFcntl = by_processor(72, 25, 55),
  kFsconfig = 431,
  kFsmount = 432,
  kFsopen = 430,
  kFstatfs = by_processor(138, 44, 100),
  kGetdents = by_processor(217, 61, 217),
  kGetpid = by_processor(39, 172, 20),
  kIoctl = by_processor(16, 29, 54),
  kKill = by_processor(62, 129, 37),
  kMemfdCreate = by_processor(319, 279, 385),
  kMknodat = by_processor(259, 33, 324),
  kMmap = by_processor(9, 222, 192),
  kMount = by_processor(165, 40, 21),
  kMunmap = by_processor(11, 215, 91),
  kNanosleep = by_processor(35, 101, 162),
  kOpen = by_processor(2, 56, 5),
  kOpenat = by_processor(257, 56, 322),
  kOpenat2 = 437,
  kPpoll = by_processor(271, 73, 336),
  kProcessVmReadv = by_processor(310, 270, 376),
  kPtrace = by_processor(101, 117, 26),
  kRead = by_processor(0, 63, 3),
  kReadlinkat = by_processor(267, 78, 332),
  kReboot = by_processor(169, 142, 88),
  kSchedSetscheduler = by_processor(144, 119, 156),
  kSchedYield = by_processor(24, 124, 158),
  kSeccomp = by_processor(317, 277, 383),
  kSetsid = by_processor(112, 157, 66),
  kSignalfd = by_processor(289, 74, 355),
  kSigprocmask = by_processor(14, 135, 175),
  kStatx = by_processor(332, 291, 397),
  kSyslog = by_processor(103, 116, 103),
  kUmount = by_processor(166, 39, 52),
  kUnlinkat = by_processor(263, 35, 328),
  kWait4 = by_processor(61, 260, 114),
  kWrite = by_processor(1, 64, 4),
  kWritev = by_processor(20, 66, 146),
};

inline constexpr long kHere = -100;  // AT_FDCWD.
inline constexpr long kWriteOnly = 01, kReadWrite = 02, kCreate = 0100, kNoTerminal = 0400, kAppend = 02000;
inline constexpr long kNoBlock = 04000, kPathOnly = 010000000;
inline constexpr long kCloseOnExec = 02000000, kLargeFile = by_processor(0, 0, 0400000);
inline constexpr long kNoSuchFile = -2, kNotAFolder = -20;
inline constexpr int kSigkill = 9, kSigchld = 17, kSigstop = 19;
inline constexpr uint64_t kMillisecond = 1000, kSecond = 1000 * kMillisecond;

long raw_call(Call number, long a = 0, long b = 0, long c = 0, long d = 0, long e = 0, long f = 0);

// A failure is minus its errno.
long call(Call number, auto... arguments) { return raw_call(number, (long)arguments...); }

struct Text {
  const char* data = "";
  size_t size = 0;

  Text() = default;
  Text(const char* start, size_t length) : data(start), size(length) {}
  Text(const char* string);

  [[nodiscard]] Text from(size_t offset) const;
  [[nodiscard]] bool starts_with(Text piece) const;
  [[nodiscard]] bool ends_with(Text piece) const;
  [[nodiscard]] size_t find(Text piece) const;  // `size` if it is not there.
  [[nodiscard]] bool has(Text piece) const { return find(piece) < size; }
  [[nodiscard]] Text after(Text piece) const { return from(find(piece) + piece.size); }
  [[nodiscard]] Text after_last(char mark) const;
  // Removes all up to the next mark, and gives what was in front of that.
  Text take_until(char mark);
  [[nodiscard]] uint32_t number() const;  // That with which it begins.
  [[nodiscard]] uint64_t hash(uint64_t so_far = 0) const;
};

// Text that ends in NUL, and is cut short where it would be no path.
class Path {
 public:
  Path() { cut(0); }
  Path& operator<<(Text piece);
  Path& operator<<(uint32_t number);
  void cut(size_t size) { bytes_[size_ = size] = '\0'; }
  [[nodiscard]] Text text() const { return {bytes_, size_}; }
  [[nodiscard]] const char* string() const { return bytes_; }

 private:
  char bytes_[4096];
  size_t size_ = 0;
};

class Fd {
 public:
  explicit Fd(long number) : number_(number) {}
  Fd(long folder, const char* path, long flags = 0)
      : Fd(call(Call::kOpenat, folder, path, flags | kCloseOnExec | kLargeFile)) {}
  Fd(const Fd&) = delete;
  ~Fd() {
    if (*this) call(Call::kClose, number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] long get() const { return number_; }
  // Until the buffer is full or the file ends.
  Text read(char* buffer, size_t size) const;
  template <size_t kSize>
  Text read(char (&buffer)[kSize]) const {
    return read(buffer, kSize);
  }

 private:
  long number_;
};

// The names in an open folder, without . and ..
class Listing {
 public:
  explicit Listing(long folder) : folder_(folder) {}
  const char* next();  // Null at the end.

 private:
  long folder_;
  alignas(8) char buffer_[1024];
  long at_ = 0;
  long end_ = 0;
};

// The kernel's struct statx.
struct Status {
  struct Time {
    int64_t seconds;
    uint64_t rest;
  };
  uint64_t unused_a, attributes;
  uint32_t links;
  uint32_t user, group;
  uint16_t mode;
  uint64_t inode, size, blocks, unused_b;
  Time accessed, born, changed, modified;
  uint32_t own_major, own_minor;
  uint64_t device;
  uint64_t unused_c[14];

  static constexpr long kOfLink = 0x100;
  // With an empty path, of the descriptor itself.
  long read(long folder, const char* path, long flags = 0);
  [[nodiscard]] bool is_folder() const { return (mode & 0170000) == 0040000; }
  [[nodiscard]] bool is_regular() const { return (mode & 0170000) == 0100000; }
  [[nodiscard]] bool is_link() const { return (mode & 0170000) == 0120000; }
  [[nodiscard]] bool is_character_device() const { return (mode & 0170000) == 0020000; }
  [[nodiscard]] bool is_top_of_mount() const { return (attributes & 0x2000) != 0; }
  [[nodiscard]] uint64_t identity() const { return device * 0x9E3779B97F4A7C15U + inode; }
};

// Remembers numbers other than 0, up to half of its size.
template <size_t kSize>
class NumberSet {
 public:
  [[nodiscard]] bool has(uint64_t number) const { return slots_[place_of(number)] == number; }
  // Whether it is new.
  bool add(uint64_t number) {
    if (has(number)) return false;
    if (count_ < kSize / 2) slots_[place_of(number)] = number, ++count_;
    return true;
  }

 private:
  [[nodiscard]] size_t place_of(uint64_t number) const {
    size_t place = number % kSize;
    while (slots_[place] != 0 && slots_[place] != number) place = (place + 1) % kSize;
    return place;
  }

  uint64_t slots_[kSize];
  size_t count_;
};

enum class Clock : long { kDate = 0, kUptime = 1, kOwnWork = 2 };
uint64_t microseconds(Clock clock = Clock::kUptime);
int64_t seconds(Clock clock);
void sleep(uint32_t milliseconds);

// Empty if it fails.
Text map(long fd, size_t size, bool is_writable = false);

// A file system of the kernel's, which is in no table of mounts.
long mount_privately(const char* type);

// These are set before any process is started.
inline volatile Mailbox* mailbox = nullptr;
inline long proc = -1;  // The top of a private procfs.

// A file in the folder of one process.
Path proc_path(uint32_t pid, Text name);
// The path at this address of a process's memory.
Path path_in(uint32_t pid, uint64_t address);
// The figure after this word in /proc/stat.
uint32_t kernel_count(Text word);

// Returns when the lab has read the console.
void await_answer();

[[noreturn]] void give_up(Text reason);

// Called with the program's arguments and environment.
[[noreturn]] void begin(char** arguments, char** environment);

}  // namespace simi::difftest::guest
