#include "shell/base/symbol.h"

#include <algorithm>

#include "shell/unit_tests/support.h"

namespace simi {
namespace {

TEST_CASE("a name is one symbol until its last reference goes") {
  SymbolTable names;
  Symbol* const symbol = names.intern("name");
  CHECK(names.intern("name") == symbol);
  CHECK_FALSE(names.find("nam"));
  symbol->release();
  CHECK(names.find("name") == symbol);
  symbol->release();
  CHECK_FALSE(names.find("name"));
}

TEST_CASE("a slot starts as zeros and lies clear of the name") {
  struct Slot {
    int64_t first;
    int64_t second;
  };
  SymbolTable names(sizeof(Slot));
  for (int use = 0; use < 2; ++use) {
    const SymbolRef symbol(names, "name");
    CHECK(symbol->slot<Slot>().first == 0);
    CHECK(symbol->slot<Slot>().second == 0);
    symbol->slot<Slot>() = {-1, -1};
    CHECK(std::string_view(symbol->name().data()) == "name");
  }
}

TEST_CASE("symbols stay in place as the table grows, and are listed in byte order") {
  SymbolTable names;
  std::vector<Symbol*> kept{names.intern("\xff"), names.intern("")};
  std::vector<Symbol*> dropped;
  for (int i = 0; i < 3000; ++i) (i % 3 ? kept : dropped).push_back(names.intern(std::to_string(i)));
  for (Symbol* symbol : dropped) symbol->release();
  std::sort(kept.begin(), kept.end(), [](Symbol* a, Symbol* b) { return a->name() < b->name(); });
  CHECK(names.sorted() == kept);
}

}  // namespace
}  // namespace simi
