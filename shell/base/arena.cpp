#include "shell/base/arena.h"

#include <algorithm>
#include <bit>

namespace simi {

struct alignas(Arena::kAlignment) Arena::Block {
  Block* previous;
  size_t size;
  size_t total;  // Of this block and those before it.
};

struct Arena::Held {
  Held* previous;
  Symbol* symbol;
};

Arena::~Arena() { rewind(nullptr, nullptr); }

CString Arena::copy(std::string_view text) {
  char* bytes = static_cast<char*>(allocate(text.size() + 1));
  copy_bytes(bytes, text.data(), text.size());
  bytes[text.size()] = '\0';
  return CString::terminated(bytes, text.size());
}

Symbol* Arena::intern(SymbolTable& table, std::string_view name) { return hold(table.intern(name)); }

Symbol* Arena::hold(Symbol* symbol) {
  held_ = make(Held{held_, symbol});
  return symbol;
}

std::span<Symbol* const> Arena::hold_sorted(SymbolTable& table) {
  const std::vector<Symbol*> symbols = table.sorted();
  for (Symbol* symbol : symbols) intern(table, symbol->name());
  return copy<Symbol*>(symbols);
}

// Blocks grow slowly: a function keeps its whole arena alive, unused tail included. Those of a large arena
// are large enough for the allocator to give them back to the system.
[[gnu::noinline]] void Arena::add_block(size_t size) {
  constexpr size_t kLargeArena = size_t{128} << 10;
  constexpr size_t kLargeBlock = size_t{32} << 10;
  const size_t total = block_ ? block_->total : 0;
  const size_t usual = total < kLargeArena ? std::bit_floor(std::max<size_t>(total / 8, 512)) : kLargeBlock;
  size = std::max(size + sizeof(Block), usual);
  block_ = new (::operator new(size)) Block{block_, size, total + size};
  next_ = reinterpret_cast<char*>(block_ + 1);
  end_ = reinterpret_cast<char*>(block_) + size;
}

[[gnu::noinline]] void Arena::rewind(Block* block, Held* held) {
  for (; held_ != held; held_ = held_->previous) held_->symbol->release();
  while (block_ != block) {
    Block* last = std::exchange(block_, block_->previous);
    ::operator delete(last, last->size);
  }
  end_ = block ? reinterpret_cast<char*>(block) + block->size : nullptr;
}

}  // namespace simi
