// Makes the tables of pointers read-only once start-up has relocated them (RELRO). That is a dynamic loader's
// job, and musl leaves it undone in a static program.
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string_view>

#include "shell/sys/own_program.h"

namespace {

[[gnu::constructor]] void protect_relocated_data() {
  char* const base = const_cast<char*>(simi::sys::own_start());
  for (const simi::sys::Segment& segment : simi::sys::own_segments()) {
    if (segment.p_type != PT_GNU_RELRO) continue;
    // lld gives these data pages of their own, whatever the size of a page.
    const size_t into_page = segment.p_vaddr % ::getauxval(AT_PAGESZ);
    if (::mprotect(base + segment.p_vaddr - into_page, segment.p_memsz + into_page, PROT_READ) != 0) {
      constexpr std::string_view kMessage = "simi: cannot make its own tables read-only\n";
      (void)::write(STDERR_FILENO, kMessage.data(), kMessage.size());
      ::_exit(2);
    }
  }
}

}  // namespace
