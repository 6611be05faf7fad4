// The allocator of a shell that is built alone. The C libraries' are built for safety under threads, and
// musl's would be a large share of the shell's time. This one has a free list for each size class, and relies
// on sized deallocation.
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

namespace {

// A larger block is a mapping of its own, which goes back to the system when it is freed.
constexpr size_t kLargestPooled = size_t{16} << 10;
// Up to this size freed mappings are kept, so that a loop does not map and unmap them each round: one of each
// class, and more up to a total. A class must have been wanted again first: a text that grows passes through
// many classes, and comes back to none.
constexpr size_t kLargestKept = size_t{128} << 10;
constexpr size_t kMostKept = size_t{256} << 10;
// Before new memory is touched, a free block of at least this size is cut up: it becomes the spare one.
constexpr size_t kSmallestSpare = 128;
constexpr size_t kChunkSize = size_t{1} << 20;

struct FreeBlock {
  FreeBlock* next;
};

// Memory from which blocks are cut in turn.
struct Region {
  char* next;
  size_t left;

  void* take(size_t size) {
    left -= size;
    return std::exchange(next, next + size);
  }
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

constexpr size_t size_of(size_t index) {
  return index <= 16 ? index * 16 : ((index - 17) % 4 + 5) << ((index - 17) / 4 + 6);
}

static_assert(size_of(class_of(257).index) == 320 &&
              size_of(class_of(kLargestPooled).index) == kLargestPooled);

FreeBlock* free_lists[class_of(kLargestKept).index + 1];
enum class History : uint8_t { kNone, kGivenBack, kWantedAgain };
History histories[class_of(kLargestKept).index + 1];
size_t bytes_kept;
// The first chunk costs no system call, and its untouched pages cost nothing at all.
alignas(16) char first_chunk[kChunkSize / 4];
Region chunk{first_chunk, sizeof first_chunk};
Region spare;

void* map(size_t size) {
  void* memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? nullptr : memory;
}

void unmap(void* memory, size_t size) { ::munmap(memory, size); }

void add_free_block(void* memory, size_t index) {
  free_lists[index] = new (memory) FreeBlock{free_lists[index]};
}

// Makes the smallest free block that is worth it, and larger than `wanted`, the spare one.
bool find_spare(SizeClass wanted) {
  size_t index = std::max(wanted.index + 1, class_of(kSmallestSpare).index);
  while (index <= class_of(kLargestPooled).index && !free_lists[index]) ++index;
  if (index > class_of(kLargestPooled).index) return false;
  while (spare.left > 0) {
    const size_t piece = class_of(spare.left + 1).index - 1;
    add_free_block(spare.take(size_of(piece)), piece);
  }
  spare = {reinterpret_cast<char*>(std::exchange(free_lists[index], free_lists[index]->next)),
           size_of(index)};
  return true;
}

[[gnu::noinline]] void* new_block(SizeClass size_class) {
  if (spare.left >= size_class.size || find_spare(size_class)) return spare.take(size_class.size);
  if (chunk.left < size_class.size) {
    void* memory = map(kChunkSize);
    if (!memory) return nullptr;
    chunk = {static_cast<char*>(memory), kChunkSize};
  }
  return chunk.take(size_class.size);
}

[[gnu::noinline]] void* allocate_large(size_t size) {
  if (size > kLargestKept) return map(size);
  const SizeClass size_class = class_of(size);
  if (FreeBlock*& first = free_lists[size_class.index]) {
    bytes_kept -= size_class.size;
    return std::exchange(first, first->next);
  }
  if (History& history = histories[size_class.index]; history == History::kGivenBack)
    history = History::kWantedAgain;
  return map(size_class.size);
}

[[gnu::noinline]] void free_large(void* memory, size_t size) {
  if (size > kLargestKept) return unmap(memory, size);
  const SizeClass size_class = class_of(size);
  History& history = histories[size_class.index];
  if (history == History::kNone) history = History::kGivenBack;
  if (history == History::kGivenBack || (free_lists[size_class.index] && bytes_kept >= kMostKept))
    return unmap(memory, size_class.size);
  bytes_kept += size_class.size;
  add_free_block(memory, size_class.index);
}

[[gnu::always_inline]] inline void* allocate(size_t size) {
  if (size > kLargestPooled) return allocate_large(size);
  const SizeClass size_class = class_of(size);
  FreeBlock*& first = free_lists[size_class.index];
  return first ? std::exchange(first, first->next) : new_block(size_class);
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
  if (size > kLargestPooled) return free_large(memory, size);
  add_free_block(memory, class_of(size).index);
}
