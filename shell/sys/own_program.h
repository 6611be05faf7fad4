// The ELF headers of the running program, as they lie in its memory.
#pragma once

#include <link.h>

#include <span>

// The linker puts it at the start of the program.
extern "C" const ElfW(Ehdr)
    __ehdr_start;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace simi::sys {

using Segment = ElfW(Phdr);

inline const ElfW(Ehdr) & own_header() { return __ehdr_start; }

inline const char* own_start() { return reinterpret_cast<const char*>(&own_header()); }

inline std::span<const Segment> own_segments() {
  return {reinterpret_cast<const Segment*>(own_start() + own_header().e_phoff), own_header().e_phnum};
}

}  // namespace simi::sys
