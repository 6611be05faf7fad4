// What a command name stands for: an alias, a function, a built-in, a remembered location.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "shell/base/symbol.h"
#include "shell/syntax/tree.h"

namespace simi {

struct Builtin;

struct Function {
  Function(const Command& body, Tree& tree) : body(body), tree(tree) {}

  const Command& body;
  TreeRef tree;
};

// Where a utility was found.
struct Location {
  std::string path;
  uint32_t path_generation;  // The value of PATH that it was found under.
};

// A command in the tree keeps a pointer to its name's entry, and so finds a redefinition without a lookup.
// An entry starts as zero bytes, and keeps its symbol alive for as long as it owns anything.
struct CommandEntry {
  std::unique_ptr<Function> function;
  std::unique_ptr<std::string> alias;
  std::unique_ptr<Location> location;
  const Builtin* builtin;
  bool builtin_is_known;
  bool holds_name;
};

class Commands : Pinned {
 public:
  Commands() = default;
  ~Commands();

  SymbolTable& names() { return names_; }
  // Null if nothing is known of the name.
  [[nodiscard]] const CommandEntry* find(std::string_view name) const;

  // Null removes the function.
  void set_function(std::string_view name, std::unique_ptr<Function> function);

  // No value removes the alias.
  void set_alias(std::string_view name, std::optional<std::string_view> value);
  [[nodiscard]] std::optional<std::string_view> find_alias(std::string_view name) const;

  // Returns what was remembered before. The caller must hold a reference to `name`.
  std::unique_ptr<Location> set_location(Symbol* name, std::unique_ptr<Location> location);
  // For after a change of directory.
  void forget_relative_locations();

 private:
  SymbolTable names_{sizeof(CommandEntry)};
  size_t alias_count_ = 0;
  bool has_relative_location_ = false;
};

}  // namespace simi
