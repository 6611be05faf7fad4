// The allocator of a shell that is built alone. The C libraries' are built for safety under threads, and
// musl's would be a large share of the shell's time. This one has a free list for each size class, and relies
// on sized deallocation.
#include <sys/mman.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

namespace {

// A larger block is a mapping of its own, which goes back to the system when it is freed.
constexpr size_t kLargestPooled = size_t{16} << 10;
// Up to this size one freed mapping of each class is kept, so that a loop does not map and unmap it each
// round. The first of a class is not: a text that grows passes through many classes, and comes back to none.
constexpr size_t kLargestKept = size_t{128} << 10;
constexpr size_t kChunkSize = size_t{1} << 20;

struct FreeBlock {
  FreeBlock* next;
};

struct SizeClass {
  size_t index;
  size_t size;
};

// Steps of 16 bytes up to 256, and then four steps for each doubling.
[[gnu::always_inline]] constexpr SizeClass class_of(size_t size) {
  if (size <= 256) return {(size + 15) / 16, size == 0 ? 16 : (size + 15) & ~size_t{15}};
  const size_t shift = std::bit_width(size - 1) - 3;
  const size_t steps = ((size - 1) >> shift) + 1;
  return {shift * 4 + steps - 12, steps << shift};
}

FreeBlock* free_lists[class_of(kLargestKept).index + 1];
bool was_freed_before[class_of(kLargestKept).index + 1];
// The first chunk costs no system call, and its untouched pages cost nothing at all.
alignas(16) char first_chunk[kChunkSize / 4];
char* chunk_next = first_chunk;
size_t chunk_left = sizeof first_chunk;

void* map(size_t size) {
  void* memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? nullptr : memory;
}

void unmap(void* memory, size_t size) { ::munmap(memory, size); }

void* allocate(size_t size) {
  if (size > kLargestKept) return map(size);
  const SizeClass size_class = class_of(size);
  if (FreeBlock*& first = free_lists[size_class.index]) return std::exchange(first, first->next);
  if (size > kLargestPooled) return map(size_class.size);
  if (chunk_left < size_class.size) {
    void* chunk = map(kChunkSize);
    if (!chunk) return nullptr;
    chunk_next = static_cast<char*>(chunk);
    chunk_left = kChunkSize;
  }
  chunk_left -= size_class.size;
  return std::exchange(chunk_next, chunk_next + size_class.size);
}

}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  void* memory;
  while (!(memory = allocate(size))) std::get_new_handler()();
  return memory;
}

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return allocate(size); }

[[gnu::noinline]] void operator delete(void* memory, size_t size) noexcept {
  if (!memory) return;
  if (size > kLargestKept) return unmap(memory, size);
  const SizeClass size_class = class_of(size);
  FreeBlock*& first = free_lists[size_class.index];
  if (size > kLargestPooled && (first || !std::exchange(was_freed_before[size_class.index], true))) {
    return unmap(memory, size_class.size);
  }
  first = new (memory) FreeBlock{first};
}
