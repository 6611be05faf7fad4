#include "shell/sys/program_file.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "shell/sys/call.h"
#include "shell/sys/own_program.h"

namespace simi::sys {
namespace {

constexpr size_t kMostSegments = 16;
// Where constants share a segment with the code, they come last.
constexpr size_t kLargestPart = size_t{1} << 20;

// Linkers put the table of segments right after the header.
struct Headers {
  ElfW(Ehdr) file;
  Segment segments[kMostSegments];
};

Result<> read_exactly(int fd, void* place, size_t size, off_t offset) {
  const ssize_t count = ::pread(fd, place, size, offset);
  SIMI_TRY(checked(count));
  return static_cast<size_t>(count) == size ? Result<>() : Error{ENOEXEC};
}

bool is_like_our_own(const ElfW(Ehdr) & file) {
  return std::memcmp(file.e_ident, own_header().e_ident, EI_OSABI) == 0 &&
         file.e_machine == own_header().e_machine && (file.e_type == ET_EXEC || file.e_type == ET_DYN) &&
         file.e_phoff == sizeof file && file.e_phentsize == sizeof(Segment) && file.e_phnum <= kMostSegments;
}

}  // namespace

Result<> read_constants(int fd, off_t size, Buffer& out) {
  Headers headers;
  SIMI_TRY(read_exactly(fd, &headers, sizeof headers, 0));
  if (!is_like_our_own(headers.file)) return Error{ENOEXEC};
  // The last segment that can only be read; or else the last one that cannot be written.
  const Segment* chosen = nullptr;
  const auto end = static_cast<uint64_t>(size);
  for (const Segment& segment : std::span(headers.segments, headers.file.e_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    if (segment.p_offset > end || segment.p_filesz > end - segment.p_offset) return Error{ENOEXEC};
    if (!(segment.p_flags & PF_W) && (!chosen || segment.p_flags <= chosen->p_flags)) chosen = &segment;
  }
  if (!chosen) return Error{ENOEXEC};
  const size_t length = std::min<size_t>(chosen->p_filesz, kLargestPart);
  const auto offset = static_cast<off_t>(chosen->p_offset + chosen->p_filesz - length);
  SIMI_TRY(read_exactly(fd, out.reserve(length), length, offset));
  out.set_size(out.size() + length);
  return {};
}

}  // namespace simi::sys
