// The small binary's malloc, so that musl's allocator is not linked beside the shell's own.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

// The C library's own allocations, for directories and regular expressions, carry their size in front.
constexpr size_t kHeaderSize = 16;

size_t* header_of(void* memory) {
  return reinterpret_cast<size_t*>(static_cast<char*>(memory) - kHeaderSize);
}

}  // namespace

extern "C" {

void* malloc(size_t size) {
  void* block = size <= PTRDIFF_MAX ? ::operator new (size + kHeaderSize, std::nothrow_t{}) : nullptr;
  if (!block) return nullptr;
  *static_cast<size_t*>(block) = size;
  return static_cast<char*>(block) + kHeaderSize;
}

void free(void* memory) {
  if (memory) ::operator delete(header_of(memory), *header_of(memory) + kHeaderSize);
}

// The compiler must not turn this body back into a call of calloc.
__attribute__((no_builtin)) void* calloc(size_t count, size_t size) {
  void* memory = __builtin_mul_overflow(count, size, &size) ? nullptr : malloc(size);
  return memory ? std::memset(memory, 0, size) : nullptr;
}

void* realloc(void* memory, size_t size) {
  void* moved = malloc(size);
  if (moved && memory) {
    std::memcpy(moved, memory, size < *header_of(memory) ? size : *header_of(memory));
    free(memory);
  }
  return moved;
}
}
