// What a command name stands for: an alias, a function, a built-in, a remembered location.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell/base/symbol.h"
#include "shell/syntax/tree.h"

namespace simi {

struct Builtin;

// A command in the tree keeps a pointer to its name's entry, and so finds a redefinition without a lookup.
struct CommandEntry {
  const Command* function;
  Tree* function_tree;
  Symbol* function_source;  // The name of the script that defined it, for messages.
  const Builtin* builtin;
  std::string* alias;
  std::string* location;
  uint32_t location_generation;  // The value of PATH that `location` was found under.
  bool builtin_is_known;
  bool holds_name;
};

class Commands : Pinned {
 public:
  SymbolTable& names() { return names_; }
  // Null if nothing is known of the name.
  [[nodiscard]] const CommandEntry* find(std::string_view name) const;

  void define_function(std::string_view name, const Command& body, Tree& tree, std::string_view source);
  void unset_function(std::string_view name);

  // No value removes the alias.
  void set_alias(std::string_view name, std::optional<std::string_view> value);
  [[nodiscard]] std::optional<std::string_view> find_alias(std::string_view name) const;

  void remember_location(Symbol* name, std::string_view location, uint32_t generation);

 private:
  SymbolTable names_{sizeof(CommandEntry)};
  size_t alias_count_ = 0;
};

}  // namespace simi
