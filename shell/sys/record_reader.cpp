#include "shell/sys/record_reader.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string_view>

#include "shell/base/text.h"
#include "shell/sys/fd.h"

namespace simi::sys {
namespace {

enum class Method { kBytes, kFile, kPipe };

constexpr size_t kFirstBlock = 512;
constexpr size_t kLargestBlock = 16384;
// Looking into a pipe takes five calls, which so many single bytes would have cost several times over.
constexpr size_t kBytesBeforePeeking = 24;

struct {
  bool disabled;
  bool is_valid;
  Method method;
  int fd;
  size_t bytes_read;
  size_t block_size;
  off_t offset;  // Of the file, where `ahead` begins.
  std::string_view ahead;
  char* block;  // Of kLargestBlock bytes, from first use on.
} reader;

void start_over(int fd, Method method) {
  if (!reader.block) reader.block = static_cast<char*>(::operator new(kLargestBlock));
  reader.is_valid = true;
  reader.method = method;
  reader.fd = fd;
  reader.bytes_read = 0;
  reader.block_size = kFirstBlock;
  reader.ahead = {};
}

void begin_reading(int fd) {
  struct stat status {};
  if (!reader.disabled) ::fstat(fd, &status);
  // Files that claim to be empty are those of /proc, where reading may consume.
  const bool is_file =
      S_ISREG(status.st_mode) && status.st_size > 0 && (reader.offset = ::lseek(fd, 0, SEEK_CUR)) >= 0;
  start_over(fd, is_file ? Method::kFile : S_ISFIFO(status.st_mode) ? Method::kPipe : Method::kBytes);
}

// Whatever goes wrong here, the plain read that follows meets it too, and reports it.
void look_ahead(int fd) {
  ssize_t count = 0;
  if (reader.method == Method::kFile) {
    count = ::pread(fd, reader.block, reader.block_size, reader.offset);
    reader.block_size = std::min(reader.block_size * 2, kLargestBlock);
  } else if (reader.method == Method::kPipe && reader.bytes_read >= kBytesBeforePeeking) {
    if (int ends[2]; ::pipe(ends) == 0) {
      count = ::tee(fd, ends[1], kLargestBlock, SPLICE_F_NONBLOCK);
      if (count > 0) count = ::read(ends[0], reader.block, count);
      ::close(ends[0]);
      ::close(ends[1]);
    }
    if (count <= 0) reader.bytes_read = 0;
  }
  reader.ahead = {reader.block, static_cast<size_t>(std::max<ssize_t>(count, 0))};
}

// Someone else changed the file or its offset, so `text` may go past the record. Returns how much of it is
// kept.
size_t give_back_excess(int fd, std::string_view text, char delimiter) {
  const size_t kept = std::min(text.find(delimiter), text.size() - 1) + 1;
  reader.offset = ::lseek(fd, -static_cast<off_t>(text.size() - kept), SEEK_CUR);
  return kept;
}

}  // namespace

Result<bool> read_record(int fd, char delimiter, Buffer& out, size_t limit) {
  if (!reader.is_valid || reader.fd != fd) begin_reading(fd);
  const size_t start = out.size();
  do {
    if (reader.ahead.empty()) look_ahead(fd);
    const size_t length = std::min(reader.ahead.find(delimiter), reader.ahead.size() - 1) + 1;
    const std::string_view piece = slice(reader.ahead, 0, std::min(length, limit - (out.size() - start)));
    const size_t wanted = std::max<size_t>(piece.size(), 1);
    char* const place = out.reserve(wanted);
    ssize_t count = ::read(fd, place, wanted);
    if (count == 0) return false;
    if (count < 0) {
      if (errno != EAGAIN) return Error{errno};
      SIMI_TRY(wait_until_readable(fd, -1));
      continue;
    }
    reader.offset += count;
    const bool was_foreseen = std::string_view(place, count) == piece;
    reader.ahead = was_foreseen ? drop(reader.ahead, count) : std::string_view();
    if (!was_foreseen && reader.method == Method::kFile) {
      count = static_cast<ssize_t>(give_back_excess(fd, {place, static_cast<size_t>(count)}, delimiter));
    }
    out.set_size(out.size() + count);
    reader.bytes_read += count;
  } while (out.size() == start || (out.view().back() != delimiter && out.size() - start < limit));
  return true;
}

void expect_in_pipe(int fd, std::string_view text) {
  if (reader.disabled || text.size() > kPipeCapacity) return;
  start_over(fd, Method::kPipe);
  copy_bytes(reader.block, text.data(), text.size());
  reader.ahead = {reader.block, text.size()};
}

void forget_read_ahead(int fd) { reader.is_valid = reader.is_valid && reader.fd != fd; }

void forget_read_ahead() { reader.is_valid = false; }

void set_read_ahead(bool enabled) { reader.disabled = !enabled; }

Result<bool> wait_until_readable(int fd, int milliseconds) {
  pollfd request{fd, POLLIN};
  const int ready = ::poll(&request, 1, milliseconds);
  if (ready < 0) return Error{errno};
  return ready > 0;
}

void wait_until_writable(int fd) {
  pollfd request{fd, POLLOUT};
  ::poll(&request, 1, -1);
}

}  // namespace simi::sys
