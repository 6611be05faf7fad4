// memchr and memcmp for the small binary, on processors that compare 16 bytes at once. A shell calls them on
// short strings all the time, and musl's go byte by byte there.
#include <bit>
#include <cstddef>
#include <cstdint>

namespace {

static_assert(std::endian::native == std::endian::little);

using Block = unsigned char __attribute__((vector_size(16), may_alias));
using BlockBits = unsigned __int128;

// All ones in each byte that equals `c`. The first byte is the lowest.
BlockBits matches_in(uintptr_t block, int c) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return std::bit_cast<BlockBits>(*reinterpret_cast<const Block*>(block) == static_cast<unsigned char>(c));
}

size_t first_byte_set(BlockBits bits) {
  const auto low = static_cast<uint64_t>(bits);
  return (low != 0 ? __builtin_ctzll(low) : 64 + __builtin_ctzll(static_cast<uint64_t>(bits >> 64))) / 8;
}

}  // namespace

extern "C" {

// It reads whole aligned blocks, which never cross into another page.
void* memchr(const void* memory, int c, size_t size) {
  if (size == 0) return nullptr;
  const auto start = reinterpret_cast<uintptr_t>(memory);
  BlockBits bits = matches_in(start & ~uintptr_t{15}, c) >> start % 16 * 8;
  size_t offset = 0;
  for (size_t next = 16 - start % 16; bits == 0; next += 16) {
    if (next >= size) return nullptr;
    offset = next;
    bits = matches_in(start + next, c);
  }
  offset += first_byte_set(bits);
  return offset < size ? const_cast<char*>(static_cast<const char*>(memory)) + offset : nullptr;
}

int memcmp(const void* left, const void* right, size_t size) {
  const auto* a = static_cast<const unsigned char*>(left);
  const auto* b = static_cast<const unsigned char*>(right);
  size_t at = 0;
  for (uint64_t x, y; at + 8 <= size; at += 8) {
    __builtin_memcpy(&x, a + at, 8);
    __builtin_memcpy(&y, b + at, 8);
    if (x != y) break;
  }
  while (at < size && a[at] == b[at]) ++at;
  return at < size ? a[at] - b[at] : 0;
}

int bcmp(const void* left, const void* right, size_t size) __attribute__((alias("memcmp")));
}
