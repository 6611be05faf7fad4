// Interned, reference-counted names. Each carries a slot in which an upper layer keeps what the name
// stands for, so a name in the syntax tree is looked up only once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "shell/base/c_string.h"
#include "shell/base/scoped.h"

namespace simi {

class SymbolTable;

class alignas(int64_t) Symbol {
 public:
  [[nodiscard]] CString name() const {
    return CString::terminated(reinterpret_cast<const char*>(this) + name_offset_, name_size_);
  }

  // The slot starts as zero bytes. Whoever fills it holds a reference until it is empty again.
  template <class Slot>
  Slot& slot() {
    return *reinterpret_cast<Slot*>(this + 1);
  }

  void retain() { ++references_; }
  void release() {
    if (--references_ == 0) destroy();
  }

 private:
  friend class SymbolTable;
  void destroy();

  Symbol* next_;
  SymbolTable* table_;
  uint32_t hash_;
  uint32_t references_;
  uint32_t name_offset_;
  uint32_t name_size_;
};

class SymbolTable : Pinned {
 public:
  explicit SymbolTable(size_t slot_size = 0) : slot_size_(slot_size) {}
  ~SymbolTable();

  // Returns a new reference, which the caller releases.
  Symbol* intern(std::string_view name);
  [[nodiscard]] Symbol* find(std::string_view name) const;

  // `visit` must not add or release symbols.
  template <class Visit>
  void for_each(Visit visit) const {
    for (Symbol* symbol : buckets_) {
      for (; symbol; symbol = symbol->next_) visit(symbol);
    }
  }
  [[nodiscard]] std::vector<Symbol*> sorted() const;

 private:
  friend class Symbol;
  [[nodiscard]] Symbol* find(std::string_view name, uint32_t hash) const;
  void grow();

  std::vector<Symbol*> buckets_;
  size_t count_ = 0;
  size_t slot_size_;
};

// One reference to a symbol, for the length of a scope.
class SymbolRef : Pinned {
 public:
  SymbolRef(SymbolTable& table, std::string_view name) : symbol_(table.intern(name)) {}
  explicit SymbolRef(Symbol* symbol) : symbol_(symbol) { symbol->retain(); }
  ~SymbolRef() { symbol_->release(); }
  operator Symbol*() const { return symbol_; }
  Symbol* operator->() const { return symbol_; }

 private:
  Symbol* symbol_;
};

}  // namespace simi
