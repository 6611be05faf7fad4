#include "shell/sys/record_reader.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <string_view>

#include "shell/base/text.h"
#include "shell/sys/call.h"
#include "shell/sys/fd.h"
#include "shell/sys/files.h"
#include "shell/sys/process.h"
#include "shell/sys/signals.h"

namespace simi::sys {
namespace {

enum class Method : uint8_t {
  kBytes,
  kFile,         // What was seen ahead is checked against what is read, and any excess is put back.
  kPipe,         // Nothing can be put back, so what was seen ahead holds only for the record in hand.
  kOwnPipe,      // A here-document that no other process has had.
  kKernelValue,  // The first read takes all that the kernel gives, and the excess is put back.
};

constexpr size_t kFirstBlock = 512;
constexpr size_t kLargestBlock = kPipeCapacity;
constexpr size_t kKernelValueSize = 4096;
// Looking into a pipe takes five calls, which so many single bytes cost too.
constexpr size_t kBytesBeforePeeking = 24;

struct {
  bool disabled;
  bool is_valid;
  Method method;
  int fd;
  size_t last_length;  // Of the latest record.
  size_t block_size;
  off_t offset;  // Of the file, where `ahead` begins.
  std::string_view ahead;
  char* block;  // Of kLargestBlock bytes, from first use on.
} reader;

// Whether the file makes its text anew for each read, which may then have effects or give nothing after the
// first. Those are the files of /sys, and in /proc those that are neither streams, such as kmsg, which are
// not always ready, nor tables that keep their text between reads, which have no end to seek.
bool is_kernel_value(int fd) {
  const Result<FileSystem> kind = file_system_of(fd);
  if (!kind || *kind > FileSystem::kSys || ::lseek(fd, 0, SEEK_CUR) != 0) return false;
  if (*kind == FileSystem::kSys) return true;
  if (!is_always_ready(fd)) return false;
  const off_t end = ::lseek(fd, 0, SEEK_END);
  return end == 0 || (end > 0 && ::lseek(fd, 0, SEEK_SET) == 0);
}

Method choose_method(int fd) {
  FileStatus status;
  if (!get_status(fd, status)) return Method::kBytes;
  if (S_ISFIFO(status.st_mode) && !reader.disabled) return Method::kPipe;
  if (!S_ISREG(status.st_mode)) return Method::kBytes;
  // A file that takes no room is made up as it is read, so looking ahead could be noticed.
  if (status.st_blocks == 0) return is_kernel_value(fd) ? Method::kKernelValue : Method::kBytes;
  return !reader.disabled && (reader.offset = ::lseek(fd, 0, SEEK_CUR)) >= 0 ? Method::kFile : Method::kBytes;
}

void start_over(int fd, Method method) {
  if (!reader.block) reader.block = static_cast<char*>(::operator new(kLargestBlock));
  reader.is_valid = true;
  reader.method = method;
  reader.fd = fd;
  reader.last_length = 0;
  reader.block_size = kFirstBlock;
  reader.ahead = {};
}

// Whatever goes wrong here, the plain read that follows meets it too, and reports it.
void look_ahead(int fd, size_t length_so_far) {
  ssize_t count = 0;
  if (reader.method == Method::kFile) {
    count = ::pread(fd, reader.block, reader.block_size, reader.offset);
    reader.block_size = std::min(reader.block_size * 2, kLargestBlock);
  } else if (reader.method == Method::kPipe &&
             std::max(length_so_far, reader.last_length) >= kBytesBeforePeeking) {
    if (int ends[2]; ::pipe(ends) == 0) {
      count = ::tee(fd, ends[1], std::clamp(length_so_far, kFirstBlock, kLargestBlock), SPLICE_F_NONBLOCK);
      if (count < 0 && errno != EAGAIN) reader.method = Method::kBytes;
      if (count > 0) count = ::read(ends[0], reader.block, count);
      ::close(ends[0]);
      ::close(ends[1]);
    }
  }
  reader.ahead = {reader.block, static_cast<size_t>(std::max<ssize_t>(count, 0))};
}

void drop_what_was_seen() {
  reader.ahead = {};
  if (reader.method == Method::kOwnPipe) reader.method = Method::kPipe;
}

// The length of `text` through its first delimiter, but at most `limit`.
size_t length_of_piece(std::string_view text, char delimiter, size_t limit) {
  return std::min(std::min(text.find(delimiter), text.size() - 1) + 1, limit);
}

// Succeeds once a read would not wait.
Result<> wait_for_input(int fd, int64_t deadline) {
  for (;;) {
    const int64_t left = deadline == 0 ? INT_MAX : (deadline - steady_time() + 999) / 1000;
    if (left <= 0) return Error{ETIMEDOUT};
    const bool is_interrupted = first_pending_signal() != 0;
    const Result<bool> ready =
        wait_until_readable(fd, is_interrupted ? 0 : static_cast<int>(std::min<int64_t>(left, INT_MAX)));
    if (!ready && ready.error().code() != EINTR) return ready.error();
    if (ready && *ready) return {};
    if (first_pending_signal() != 0) return Error{EINTR};
  }
}

// Appends what one read gives of the record, and returns its size: 0 at the end.
Result<size_t> read_piece(int fd, char delimiter, Buffer& out, size_t limit) {
  const std::string_view foreseen = slice(reader.ahead, 0, length_of_piece(reader.ahead, delimiter, limit));
  const size_t wanted =
      reader.method == Method::kKernelValue ? kKernelValueSize : std::max<size_t>(foreseen.size(), 1);
  char* const place = out.reserve(wanted);
  const ssize_t count = ::read(fd, place, wanted);
  SIMI_TRY(checked(count));
  std::string_view text(place, count);
  reader.offset += count;
  if (text == foreseen) {
    reader.ahead.remove_prefix(count);
  } else {
    drop_what_was_seen();
    // A pipe gives what was not foreseen only if two read it at once. Then nothing is dropped, at least.
    if (reader.method == Method::kFile || reader.method == Method::kKernelValue) {
      text = slice(text, 0, length_of_piece(text, delimiter, limit));
    }
    const off_t excess = count - static_cast<off_t>(text.size());
    if (excess > 0 || reader.method == Method::kFile) {
      reader.offset = ::lseek(fd, -excess, SEEK_CUR);
      if (reader.offset < 0 && excess > 0) return Error{errno};
    }
    if (reader.method == Method::kKernelValue) reader.method = Method::kBytes;
  }
  out.set_size(out.size() + text.size());
  return text.size();
}

}  // namespace

Result<bool> read_record(int fd, char delimiter, Buffer& out, size_t limit, int64_t deadline) {
  if (!reader.is_valid || reader.fd != fd) start_over(fd, choose_method(fd));
  if (reader.method == Method::kPipe) reader.ahead = {};
  size_t length = 0;
  bool must_wait = false;
  do {
    if (must_wait || deadline != 0 || any_signal_pending()) SIMI_TRY(wait_for_input(fd, deadline));
    if (reader.ahead.empty()) look_ahead(fd, length);
    const Result<size_t> count = read_piece(fd, delimiter, out, limit - length);
    must_wait = !count;
    if (must_wait) drop_what_was_seen();
    if (!count && count.error().code() != EAGAIN && count.error().code() != EINTR) return count.error();
    if (count && *count == 0) return false;
    length += count.value_or(0);
  } while (length == 0 || (out.view().back() != delimiter && length < limit));
  reader.last_length = length;
  return true;
}

void expect_in_pipe(int fd, std::string_view text) {
  if (reader.disabled || text.size() > kPipeCapacity) return;
  start_over(fd, Method::kOwnPipe);
  copy_bytes(reader.block, text.data(), text.size());
  reader.ahead = {reader.block, text.size()};
}

std::optional<std::string_view> text_of_own_pipe(int fd) {
  const bool is_own = reader.is_valid && reader.fd == fd && reader.method == Method::kOwnPipe;
  return is_own ? std::optional(reader.ahead) : std::nullopt;
}

void forget_read_ahead(int fd) { reader.is_valid = reader.is_valid && reader.fd != fd; }

void forget_read_ahead() { reader.is_valid = false; }

void set_read_ahead(bool enabled) { reader.disabled = !enabled; }

}  // namespace simi::sys
