// A library to preload, which fails one allocation of a glibc program.
//
// FAILING_MALLOC names a file that holds a `Counts`. All processes map it, so they share one count.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdlib>

namespace {

struct Counts {
  std::atomic<std::int64_t> made;
  std::int64_t to_fail;  // The first is 1.
};

using Main = int(int, char**, char**);

Counts* counts = nullptr;
Main* real_main = nullptr;

bool fails() {
  if (!counts || ++counts->made != counts->to_fail) return false;
  errno = ENOMEM;
  return true;
}

int counting_main(int count, char** words, char** environment) {
  const char* path = std::getenv("FAILING_MALLOC");
  const int file = path ? open(path, O_RDWR) : -1;
  void* memory = mmap(nullptr, sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) std::abort();
  close(file);
  counts = static_cast<Counts*>(memory);
  return real_main(count, words, environment);
}

}  // namespace

extern "C" {

void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* memory, size_t size);

void* malloc(size_t size) noexcept { return fails() ? nullptr : __libc_malloc(size); }
void* calloc(size_t count, size_t size) noexcept { return fails() ? nullptr : __libc_calloc(count, size); }
void* realloc(void* memory, size_t size) noexcept { return fails() ? nullptr : __libc_realloc(memory, size); }

int __libc_start_main(Main* main, int count, char** words, void* init, void* fini, void* loader_fini,
                      void* stack) {
  real_main = main;
  const auto start = reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return start(counting_main, count, words, init, fini, loader_fini, stack);
}
}
