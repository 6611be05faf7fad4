#include "shell/base/symbol.h"

#include <cstring>
#include <new>

#include "shell/base/buffer.h"
#include "shell/base/text.h"

namespace simi {
namespace {

constexpr size_t kWord = sizeof(void*);  // A slot is a whole number of these.

uint32_t hash_of(std::string_view name) {
  uint64_t hash = name.size();
  const auto mix = [&](uint64_t bits) { hash = (hash ^ hash >> 32 ^ bits) * 0x9e3779b97f4a7c15; };
  uint64_t bits = 0;
  if (name.size() < 8) {
    for (const char c : name) bits = bits << 8 | static_cast<unsigned char>(c);
  } else {
    for (size_t at = 0; at + 8 < name.size(); at += 8) {
      std::memcpy(&bits, name.data() + at, 8);
      mix(bits);
    }
    std::memcpy(&bits, name.data() + name.size() - 8, 8);
  }
  mix(bits);
  mix(0);
  return hash >> 32;
}

}  // namespace

void Symbol::destroy() {
  Symbol** link = &table_->buckets_[hash_ & (table_->buckets_.size() - 1)];
  while (*link != this) link = &(*link)->next_;
  *link = next_;
  --table_->count_;
  ::operator delete (this, size_t{name_offset_} + name_size_ + 1);
}

SymbolTable::~SymbolTable() {
  for (Symbol*& first : buckets_) {
    while (first) first->destroy();
  }
}

Symbol* SymbolTable::find(std::string_view name, uint32_t hash) const {
  if (buckets_.empty()) return nullptr;
  Symbol* symbol = buckets_[hash & (buckets_.size() - 1)];
  while (symbol && (symbol->hash_ != hash || symbol->name() != name)) symbol = symbol->next_;
  return symbol;
}

Symbol* SymbolTable::find(std::string_view name) const { return find(name, hash_of(name)); }

Symbol* SymbolTable::intern(std::string_view name) {
  const uint32_t hash = hash_of(name);
  Symbol* symbol = find(name, hash);
  if (!symbol) {
    if (++count_ > buckets_.size()) grow();
    const size_t name_offset = sizeof(Symbol) + slot_size_;
    char* memory = static_cast<char*>(::operator new(name_offset + name.size() + 1));
    for (size_t at = sizeof(Symbol); at < name_offset; at += kWord) std::memset(memory + at, 0, kWord);
    copy_bytes(memory + name_offset, name.data(), name.size());
    memory[name_offset + name.size()] = '\0';

    Symbol*& first = buckets_[hash & (buckets_.size() - 1)];
    symbol = new (memory) Symbol;
    symbol->next_ = first;
    symbol->table_ = this;
    symbol->hash_ = hash;
    symbol->references_ = 0;
    symbol->name_offset_ = name_offset;
    symbol->name_size_ = name.size();
    first = symbol;
  }
  symbol->retain();
  return symbol;
}

void SymbolTable::grow() {
  std::vector<Symbol*> buckets(buckets_.empty() ? 16 : std::max<size_t>(64, buckets_.size() * 2));
  for (Symbol* symbol : buckets_) {
    while (symbol) {
      Symbol*& first = buckets[symbol->hash_ & (buckets.size() - 1)];
      Symbol* next = std::exchange(symbol->next_, first);
      first = symbol;
      symbol = next;
    }
  }
  buckets_.swap(buckets);
}

std::vector<Symbol*> SymbolTable::sorted() const {
  std::vector<CString> names(count_);
  size_t index = 0;
  for_each([&](Symbol* symbol) { names[index++] = symbol->name(); });
  sort_strings(names);
  std::vector<Symbol*> symbols(count_);
  for (index = 0; index < count_; ++index) symbols[index] = find(names[index]);
  return symbols;
}

}  // namespace simi
