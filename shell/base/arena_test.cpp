#include "shell/base/arena.h"

#include <vector>

#include "shell/unit_tests/support.h"

namespace simi {
namespace {

TEST_CASE("copies in an arena are aligned and terminated, and stay intact as it grows") {
  Arena arena;
  const auto text_for = [](size_t size) {
    return std::string(size * size, static_cast<char>('a' + size % 26));
  };
  std::vector<std::string_view> copies;
  copies.reserve(250);
  for (size_t size = 0; size < 250; ++size) copies.push_back(arena.copy(text_for(size)));
  for (size_t size = 0; size < copies.size(); ++size) {
    REQUIRE(reinterpret_cast<uintptr_t>(copies[size].data()) % 8 == 0);
    REQUIRE(copies[size].data() == text_for(size));
  }
}

TEST_CASE("a scope gives back its own memory and no other") {
  Arena arena;
  const std::string_view before = arena.copy("before");
  void* first = nullptr;
  {
    const Arena::Scope scope(arena);
    first = arena.allocate(8);
    arena.copy(std::string(100000, 'x'));
  }
  CHECK(arena.allocate(8) == first);
  arena.copy(std::string(1000, 'y'));
  CHECK(before == "before");
}

TEST_CASE("an arena can be used after a scope that began while it was empty") {
  Arena arena;
  {
    const Arena::Scope scope(arena);
    arena.copy("inside");
  }
  CHECK(arena.copy("after") == "after");
}

TEST_CASE("a name lives as long as the arena or the scope that interned it") {
  SymbolTable names;
  {
    Arena arena;
    arena.intern(names, "outer");
    {
      const Arena::Scope scope(arena);
      arena.intern(names, "outer");
      arena.intern(names, "inner");
      CHECK(names.find("inner"));
    }
    CHECK(names.find("outer"));
    CHECK_FALSE(names.find("inner"));
  }
  CHECK_FALSE(names.find("outer"));
}

}  // namespace
}  // namespace simi
